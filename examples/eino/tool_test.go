package eino

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
)

// scripted is a model that sends its scripts one by one, and then repeats the last reply.
type scripted struct {
	scripts []string
	tools   []*schema.ToolInfo
	heard   []string
}

func (m *scripted) WithTools(tools []*schema.ToolInfo) (model.ToolCallingChatModel, error) {
	m.tools = tools
	return m, nil
}

func (m *scripted) Generate(_ context.Context, messages []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	turn := len(m.heard)
	if m.heard = append(m.heard, messages[len(messages)-1].Content); turn == len(m.scripts) {
		return schema.AssistantMessage(m.heard[turn], nil), nil
	}
	call := schema.FunctionCall{Name: m.tools[0].Name, Arguments: fmt.Sprintf(`{"script": %q}`, m.scripts[turn])}
	return schema.AssistantMessage("", []schema.ToolCall{{ID: fmt.Sprint(turn), Function: call}}), nil
}

func (m *scripted) Stream(context.Context, []*schema.Message, ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	return nil, errors.ErrUnsupported
}

func TestAReActAgentMendsItsScript(t *testing.T) {
	sensors, err := bindings.FromFuncs("sensors", bindings.Natives{"readings": func() []int { return []int{18, 31, 22} }})
	require.NoError(t, err)
	scripts, err := agent.New([]*bindings.Library{sensors})
	require.NoError(t, err)
	chat := &scripted{scripts: []string{`sensors.readings().max()`, `@import("sensors") sensors.readings().max()`}}
	assistant, err := react.NewAgent(t.Context(), &react.AgentConfig{
		ToolCallingModel: chat, ToolsConfig: compose.ToolsNodeConfig{Tools: []tool.BaseTool{Tool(scripts)}},
	})
	require.NoError(t, err)

	answer, err := assistant.Generate(t.Context(), []*schema.Message{schema.UserMessage("What is the highest reading?")})
	require.NoError(t, err)
	assert.Equal(t, "value: 31", answer.Content)
	assert.Contains(t, chat.heard[1], `@import("sensors")`)
	assert.Contains(t, chat.tools[0].Desc, "fun readings(): List<Int>")
	params, err := chat.tools[0].ToJSONSchema()
	require.NoError(t, err)
	assert.Equal(t, []string{"script"}, params.Required)
}

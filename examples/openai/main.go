// Command openai answers a question about some parcels, with the script tool plugged into OpenAI's Go SDK.
//
//	OPENAI_API_KEY=... go run . MODEL "How heavy are the parcels for NL?"
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/openai/openai-go/v3"

	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
)

// Parcel is what the model's scripts work on.
type Parcel struct {
	Country string
	Grams   int
}

func parcels() []Parcel { return []Parcel{{"NL", 400}, {"DE", 900}, {"NL", 250}} }

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: openai MODEL QUESTION")
	}
	answer, err := ask(context.Background(), openai.NewClient(), os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

func ask(ctx context.Context, client openai.Client, model, question string) (string, error) {
	const maxTurns = 8
	post, err := bindings.FromFuncs("post", bindings.Natives{"parcels": parcels})
	if err != nil {
		return "", err
	}
	tool, err := agent.New([]*bindings.Library{post})
	if err != nil {
		return "", err
	}
	chat := openai.ChatCompletionNewParams{
		Model:    model,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(question)},
		Tools: []openai.ChatCompletionToolUnionParam{openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema,
		})},
	}
	for range maxTurns {
		completion, err := client.Chat.Completions.New(ctx, chat)
		if err != nil {
			return "", err
		}
		if len(completion.Choices) == 0 {
			break
		}
		message := completion.Choices[0].Message
		if len(message.ToolCalls) == 0 {
			return message.Content, nil
		}
		chat.Messages = append(chat.Messages, message.ToParam())
		for _, call := range message.ToolCalls {
			chat.Messages = append(chat.Messages, openai.ToolMessage(tool.Call(ctx, call.Function.Arguments).Text, call.ID))
		}
	}
	return "", errors.New("the model gave no answer")
}

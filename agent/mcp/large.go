package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/segmentio/encoding/json"
)

// The SDK decodes structured content into Go maps, which take up to 60 times the memory of its text.
// So the transports take it out of a large answer, and keep it as text with the call's delivery.

// largeMessage is the size above which that is done.
const largeMessage = 256 << 10

// takeStructured moves the structured content of a large answer to d, and reports whether it did.
func (d *delivery) takeStructured(answer *jsonrpc.Response) bool {
	const key = "structuredContent"
	if len(answer.Result) <= largeMessage {
		return false
	}
	// This is the SDK's own decoder, which need not copy. The SDK has limited the depth of the message for it.
	var members map[string]json.RawMessage
	if _, err := json.Parse(answer.Result, &members, json.DontCopyRawMessage); err != nil || members[key] == nil {
		return false
	}
	d.mu.Lock()
	d.structured = members[key]
	d.mu.Unlock()
	delete(members, key)
	answer.Result, _ = json.Append(nil, members, json.TrustRawMessage) // they were just decoded
	return true
}

// withoutStructured is takeStructured for the text of a message.
func (d *delivery) withoutStructured(text []byte) []byte {
	if len(text) <= largeMessage {
		return text
	}
	msg, _ := jsonrpc.DecodeMessage(text) // the SDK will report a bad one
	if answer, isAnswer := msg.(*jsonrpc.Response); isAnswer && d.takeStructured(answer) {
		text, _ = jsonrpc.EncodeMessage(answer) // it was just decoded
	}
	return text
}

// answerBody is the body of the response to a call, with takeStructured applied to it or to each of its events.
type answerBody struct {
	io.Closer
	next   func() ([]byte, error)
	unread []byte
	err    error
}

func newAnswerBody(response *http.Response, d *delivery) *answerBody {
	body := response.Body
	if !isStream(response) {
		return &answerBody{Closer: body, next: func() ([]byte, error) {
			text, err := io.ReadAll(body)
			return d.withoutStructured(text), cmp.Or(err, io.EOF)
		}}
	}
	lines := bufio.NewReader(body)
	return &answerBody{Closer: body, next: func() ([]byte, error) {
		line, tail, err := readLine(lines)
		if tail != nil {
			return nil, errTooLarge
		}
		if data, isData := bytes.CutPrefix(line, []byte("data:")); isData && len(data) > largeMessage {
			line = slices.Concat([]byte("data:"), d.withoutStructured(bytes.TrimSpace(data)), []byte("\n"))
		}
		return line, err
	}}
}

func (b *answerBody) Read(p []byte) (int, error) {
	if len(b.unread) == 0 && b.err == nil {
		b.unread, b.err = b.next()
	}
	if len(b.unread) == 0 {
		return 0, b.err
	}
	n := copy(p, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}

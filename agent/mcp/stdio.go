package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/internal/lazy"
	"github.com/autolang/autolang/internal/message"
)

// maxMessage is the most bytes of one line from a server, over stdio or in an event. Most servers send their data twice.
const maxMessage = 32 << 20

var errTooLarge = errors.New("the answer passes the limit of " + message.ByteCount(maxMessage))

// stdio is the transport to a process. Unlike the SDK's, it keeps the session open after
// a line that is not MCP, or an answer that is too large.
type stdio struct {
	process        *process
	log            *slog.Logger
	onToolsChanged func()

	lines    *bufio.Reader
	queue    []jsonrpc.Message
	indented []byte // the lines so far of an object that is printed over several
	skipped  int
	writing  chan struct{} // holds a token during a write
	calls    sync.Map      // the jsonrpc.ID of each call that is under way, to its *delivery
}

func (s *stdio) Connect(context.Context) (sdk.Connection, error) {
	s.lines, s.writing = bufio.NewReaderSize(s.process.stdout, 64<<10), make(chan struct{}, 1)
	return s, nil
}

func (s *stdio) SessionID() string { return "" }

func (s *stdio) Close() error { return s.process.stop() }

func (s *stdio) Write(ctx context.Context, msg jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	select {
	case s.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	var d *delivery
	if request, isRequest := msg.(*jsonrpc.Request); isRequest && request.IsCall() && deliveryOf(ctx) != nil {
		d = deliveryOf(ctx)
		s.calls.Store(request.ID, d)
		context.AfterFunc(ctx, func() { s.calls.Delete(request.ID) })
	}
	d.noteSent(true)
	written := make(chan error, 1)
	go func() {
		defer func() { <-s.writing }()
		_, err := s.process.stdin.Write(append(data, '\n'))
		written <- err
	}()
	select {
	case err = <-written:
		d.noteSent(err == nil) // the server cannot act on part of a line
		return err
	case <-ctx.Done():
		go s.stopUnlessWritten(written)
		return ctx.Err()
	}
}

// stopUnlessWritten ends a server that has stopped reading, so that another can be started.
func (s *stdio) stopUnlessWritten(written <-chan error) {
	select {
	case err := <-written:
		if err == nil {
			return
		}
	case <-time.After(time.Second):
	}
	_ = s.process.stop() // the link hears of it from the reader
}

func (s *stdio) Read(context.Context) (jsonrpc.Message, error) {
	for len(s.queue) == 0 {
		line, tail, err := readLine(s.lines)
		switch {
		case tail != nil:
			err = s.skipOversized(line, tail)
		case len(line) > 0:
			s.queueLine(line)
		case err != nil:
			return nil, errors.New("the server has closed its output")
		}
		if errors.Is(err, errTooLarge) {
			return nil, err
		}
	}
	next := s.queue[0]
	s.queue[0], s.queue = nil, s.queue[1:]
	if request, isRequest := next.(*jsonrpc.Request); isRequest && request.Method == toolsChanged {
		s.onToolsChanged() // at once, as the SDK may deliver a later answer first
	}
	if answer, isAnswer := next.(*jsonrpc.Response); isAnswer {
		if d, isCall := s.calls.LoadAndDelete(answer.ID); isCall {
			d.(*delivery).takeStructured(answer)
		}
	}
	return next, nil
}

// readLine returns a line. Of one that is too long, it returns the start and the tail.
func readLine(lines *bufio.Reader) (line, tail []byte, err error) {
	const keptOfEnds = 200
	var parts [][]byte // joined once, as appending would copy a long line about five times
	size := 0
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = lines.ReadSlice('\n')
		if size += len(part); size > maxMessage {
			parts, size = [][]byte{parts[0], parts[len(parts)-1]}, maxMessage+1
		}
		parts = append(parts, bytes.Clone(part))
	}
	if size <= maxMessage {
		return bytes.Join(parts, nil), nil, err
	}
	tail = bytes.Join(parts[1:], nil)
	return parts[0][:keptOfEnds], tail[len(tail)-keptOfEnds:], err
}

var (
	idAtStart = lazy.Regexp(`^\{\s*(?:"jsonrpc":\s*"2.0",\s*)?"id":\s*(\d+),\s*(?:"jsonrpc":\s*"2.0",\s*)?"(?:result|error)"`)
	idAtEnd   = lazy.Regexp(`"id":\s*(\d+)(?:,\s*"jsonrpc":\s*"2.0")?\s*\}\s*$`)
)

// skipOversized fails the call that a line answers. If there is no telling which that is, it fails them all.
func (s *stdio) skipOversized(start, tail []byte) error {
	if !bytes.HasPrefix(start, []byte("{")) {
		s.skip(start)
		return nil
	}
	found := idAtStart().FindSubmatch(start)
	if found == nil {
		found = idAtEnd().FindSubmatch(tail)
	}
	if found == nil {
		return errTooLarge
	}
	number, _ := strconv.ParseFloat(string(found[1]), 64) // it is digits
	id, _ := jsonrpc.MakeID(number)                       // one that is out of range answers no call
	s.queue = append(s.queue, &jsonrpc.Response{ID: id, Error: errTooLarge})
	return nil
}

// queueLine queues the messages of a line, or skips it.
func (s *stdio) queueLine(line []byte) {
	text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	isPart := s.indented != nil && (line[0] == ' ' || line[0] == '\t') && len(s.indented) < maxMessage
	switch {
	case len(text) == 0:
	case isPart:
		s.indented = append(s.indented, text...)
	case string(text) == "{":
		s.indented = text
	case string(text) == "}" && s.indented != nil:
		whole := append(s.indented, text...)
		s.indented = nil
		s.queueLine(whole)
	case !s.queueMessages(text) && !s.queueAnswerAfterText(text):
		s.skip(text)
	}
}

func (s *stdio) queueMessages(text []byte) bool {
	var batch []json.RawMessage
	if text[0] != '[' || json.Unmarshal(text, &batch) != nil {
		batch = []json.RawMessage{text}
	}
	queued := len(s.queue)
	for _, each := range batch {
		if msg, err := jsonrpc.DecodeMessage(each); err == nil {
			s.queue = append(s.queue, msg)
		}
	}
	return len(s.queue) > queued
}

var startOfMessage = lazy.Regexp(`\{\s*"(?:jsonrpc|id|result|error)"`)

// queueAnswerAfterText finds a response that follows text which the server printed with no line end.
// It ignores a request in that position, which is more likely the server logging one of ours.
func (s *stdio) queueAnswerAfterText(text []byte) bool {
	const mostTries = 4
	for _, at := range startOfMessage().FindAllIndex(text, mostTries) {
		msg, _ := jsonrpc.DecodeMessage(text[at[0]:])
		if answer, isAnswer := msg.(*jsonrpc.Response); isAnswer {
			s.skip(text[:at[0]])
			s.queue = append(s.queue, answer)
			return true
		}
	}
	return false
}

func (s *stdio) skip(text []byte) {
	const mostLogged = 100
	s.skipped++
	if s.skipped <= mostLogged || s.skipped%1000 == 0 {
		s.log.Warn("skipped a line of output that is not MCP", "line", fmt.Sprintf("%.200s", text), "count", s.skipped)
	}
}

package mcp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
)

// serveUnruly is a server over stdio whose tools each misbehave in one way. It appends each start and call to
// the file that LOG names, and does not start while there is a file with that name and ".down".
func serveUnruly() {
	note := func(event string) {
		if log, err := os.OpenFile(os.Getenv("LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			_, _ = fmt.Fprintln(log, event)
			_ = log.Close()
		}
	}
	note("start")
	if _, err := os.Stat(os.Getenv("LOG") + ".down"); err == nil {
		os.Exit(1)
	}
	fmt.Println("Listening on stdio")
	tools := strings.Fields("ping chatter indent huge exit deafen swap env args capabilities reject")
	var capabilities json.RawMessage
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name         string
				Capabilities json.RawMessage
			}
		}
		if json.Unmarshal(lines.Bytes(), &request) != nil || request.ID == nil {
			continue
		}
		answer := map[string]any{"jsonrpc": "2.0", "id": request.ID}
		text, encode := "pong", json.Marshal
		if request.Method == "tools/call" {
			note(request.Params.Name)
		}
		switch request.Params.Name {
		case "chatter":
			fmt.Print("booking 12:00\n\n42\n{\"level\": \"info\"}\n[1]\n{\n  \"id\": 1\n}\n{\n\xff\r\nreceived: ", lines.Text(), "\nno line end")
		case "indent":
			encode = func(v any) ([]byte, error) { return json.MarshalIndent(v, "", "  ") }
		case "huge":
			text = strings.Repeat("x", 33<<20)
		case "exit":
			os.Exit(1)
		case "swap":
			tools = append(tools[1:], "pong")
			fmt.Println(`{"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}`)
		case "env":
			text = os.Getenv("TOKEN")
		case "args":
			text = strings.Join(os.Args[1:], " ")
		case "capabilities":
			text = "claims " + string(capabilities)
		}
		switch {
		case request.Method == "initialize":
			capabilities = request.Params.Capabilities
			if strings.Contains(string(capabilities), "roots") {
				tools = append(tools, "roots")
			}
			answer["result"] = json.RawMessage(`{"protocolVersion": "2025-11-25", "capabilities": {"tools": {"listChanged": true}},
				"serverInfo": {"name": "unruly", "version": "1"}, "instructions": "Amounts are in cents."}`)
		case request.Method == "tools/list":
			var listed []any
			for _, name := range tools {
				listed = append(listed, map[string]any{"name": name, "inputSchema": map[string]any{"type": "object"}, "annotations": map[string]any{"readOnlyHint": name == "ping"}})
			}
			answer["result"] = map[string]any{"tools": listed}
		case request.Method == "tools/call" && request.Params.Name != "reject":
			answer["result"] = map[string]any{"content": []any{map[string]any{"type": "text", "text": text}}}
		default:
			answer["error"] = map[string]any{"code": -32601, "message": "no such thing"}
		}
		line, _ := encode(answer)
		fmt.Println(string(line))
		if request.Params.Name == "deafen" {
			signal.Ignore(syscall.SIGTERM)
			time.Sleep(time.Minute)
		}
	}
}

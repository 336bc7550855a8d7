package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const askingRun = "run copy.atl --mount-writable d=d --policy ask.yaml "

func workInAskingFolder(t *testing.T) {
	workIn(t, map[string]string{
		"d/a.txt": "hello", "ask.yaml": "version: 1\nrules:\n  - allow: std/file/*\n  - ask: std/file/File.write\n",
		"copy.atl": `@import("std/file") val text = File.read("d/a.txt"); println(text); File.write("d/b.txt", text)`,
	})
}

func TestRecordApproveAndReplay(t *testing.T) {
	workInAskingFolder(t)
	assert.Contains(t, invoke(t, "y\n", askingRun+"--json").out, `"pending":{"calls":[{"need":"approval"`)
	waiting := invoke(t, "y\n", askingRun+"--record run.jsonl")
	require.Equal(t, 6, waiting.status, waiting.err)
	assert.NoFileExists(t, "d/b.txt")
	for flags, want := range map[string]string{
		"--record run.jsonl": "is not empty", "--replay run.jsonl": "never calls the host", "--json --replay ask.yaml": "entry 1 is damaged",
		"--approve x": "need --resume", "--record a --replay b": "can't be used together",
	} {
		refused := invoke(t, "", askingRun+flags)
		assert.Contains(t, refused.err, want)
		assert.Equal(t, 2, refused.status, flags)
	}

	require.NoError(t, os.Remove("d/a.txt"))
	key := regexp.MustCompile(`--refuse (\S+)`).FindStringSubmatch(waiting.err)[1]
	assert.Equal(t, session{out: "hello\n"}, invoke(t, "", askingRun+"--resume run.jsonl --approve "+key))
	require.NoError(t, os.Remove("d/b.txt"))
	assert.Equal(t, session{out: "hello\n"}, invoke(t, "", askingRun+"--replay run.jsonl"))
	assert.NoFileExists(t, "d/b.txt")
}

func TestAskingOnATerminal(t *testing.T) {
	for typed, want := range map[string]int{"Y\n": 0, "yes\r\n": 0, "\n": 5, "yeah no\n": 5, "": 5} {
		workInAskingFolder(t)
		var screen strings.Builder
		status := execute(strings.Fields(askingRun), &console{ctx: t.Context(), in: strings.NewReader(typed), out: &screen, err: &screen, interactive: true})
		assert.Equal(t, want, status, typed)
		assert.Regexp(t, `^hello\nAllow std/file/File.write {"path":"d/b.txt","\w+":"hello"} at line 1\? \[y/N\] `, screen.String())
		_, err := os.Stat("d/b.txt")
		assert.Equal(t, want == 0, err == nil, typed)
	}
}

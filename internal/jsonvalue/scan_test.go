package jsonvalue_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/jsonvalue"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/vm"
)

type idleHost struct{ run.Host }

func (idleHost) Poll(run.Usage) {}

func decoded(t *testing.T, text string) (data any) {
	decoder := json.NewDecoder(strings.NewReader(strings.ReplaceAll(text, "-0", "0"))) // an Int has one zero
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&data), text)
	return data
}

func FuzzTheScannerAgreesWithGo(f *testing.F) {
	for _, seed := range []string{
		` { "a" : [ 1, -2.50e+3, true, null, { } ], "a b": "é \" \u00e9\ud83d\ude00\ud800", "a": [ ] } `, "[\"\xff\", \"\\\\\"]",
		"[9223372036854775807, -9223372036854775808, 9223372036854775808, 0]",
		"", "[1,]", `{"a":1,}`, "01", "1.", "-", "1e", ".5", "+1", "tru", "nulls", `"\x"`, `"\u12"`, `"\u12g4"`, "\"\n\"", `"\`, `{"a" 1}`, "[1 2]", "[}", "\x00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > jsonvalue.MaxDepth || strings.HasPrefix(text, "\uFEFF") {
			t.Skip("the two have other limits")
		}
		var compact, written string
		job := run.Job{Limits: run.Limits{Ops: 1 << 24, Memory: 1 << 24, Depth: 100}, State: new(run.State), Host: idleHost{}, Class: build.StandardClass}
		job.Start = func(r *builtin.Run) {
			root := jsonvalue.Scan(r, text)
			compact, written = string(root.AppendDocument(nil)), jsonvalue.Encode(r, root.JSON(r), 0).Str()
		}
		_, failure := vm.Execute(&job)
		var want bytes.Buffer
		if json.Compact(&want, []byte(text)) != nil {
			require.NotNil(t, failure)
			require.Equal(t, jsonvalue.Exception, failure.Class)
			return
		}
		require.Nil(t, failure)
		require.Equal(t, want.String(), compact)
		require.Equal(t, decoded(t, text), decoded(t, written))
	})
}

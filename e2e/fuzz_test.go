package e2e_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/build"

	"github.com/autolang/autolang"
)

func seedWithScripts(f *testing.F) {
	for _, path := range scriptsUnder(f, "testdata") {
		for _, section := range strings.Split(readText(f, path), "// ---") {
			if len(section) < 2500 && !strings.Contains(path, "libs") {
				f.Add("//" + section)
			}
		}
	}
}

// compileSoundly returns the program, or nil if the script was refused in a proper way.
func compileSoundly(t *testing.T, script string) *autolang.Program {
	program, err := autolang.Compile(script, corpusLibraries(), autolang.WithLimits(autolang.Limits{Ops: 100_000, Memory: 1 << 20}))
	if bug := new(build.Bug); errors.As(err, &bug) {
		t.Fatalf("%v\n%s", bug, bug.Stack)
	}
	if refusal := new(autolang.CompileError); errors.As(err, &refusal) {
		require.True(t, utf8.ValidString(err.Error()))
		for _, d := range refusal.Diagnostics {
			require.NotEmpty(t, d.Message)
			require.LessOrEqual(t, d.Line, d.EndLine)
			if !strings.Contains(script, "%") {
				require.NotContains(t, d.Message+d.Hint, "%!")
			}
		}
		return nil
	}
	require.NoError(t, err)
	return program
}

func FuzzCheck(f *testing.F) {
	seedWithScripts(f)
	f.Fuzz(func(t *testing.T, script string) { compileSoundly(t, script) })
}

func FuzzRun(f *testing.F) {
	seedWithScripts(f)
	f.Fuzz(func(t *testing.T, script string) { runSoundly(t, script) })
}

func runSoundly(t *testing.T, script string) {
	program := compileSoundly(t, script)
	if program == nil {
		return
	}
	result, err := program.Run(t.Context())
	require.True(t, utf8.ValidString(result.Output))
	if err != nil {
		failure := failureOf(t, err)
		require.Nil(t, failure.Panic, "%s", failure.GoStack)
	}
}

// FuzzSplice moves whole words between scripts. That passes the parser far more often than changing bytes does.
func FuzzSplice(f *testing.F) {
	var scripts [][]string
	for _, path := range scriptsUnder(f, "testdata") {
		if text := readText(f, path); len(text) < 6000 && !strings.Contains(path, "libs") {
			for _, section := range strings.Split(text, "// ---") {
				scripts = append(scripts, words.FindAllString(comments.ReplaceAllString("//"+section, ""), -1))
			}
		}
	}
	f.Add(uint16(0), uint16(1), []byte{3, 0, 9, 0, 1, 1})
	f.Fuzz(func(t *testing.T, into, from uint16, moves []byte) {
		target, source := scripts[int(into)%len(scripts)], scripts[int(from)%len(scripts)]
		for ; len(moves) >= 6 && len(target) > 0 && len(source) > 0; moves = moves[6:] {
			at, take := (int(moves[0])|int(moves[1])<<8)%len(target), (int(moves[2])|int(moves[3])<<8)%len(source)
			target = slices.Concat(target[:at], source[take:min(take+int(moves[4]%32), len(source))], target[min(at+int(moves[5]%8), len(target)):])
		}
		script := strings.Join(target, "")
		t.Log(script)
		runSoundly(t, script)
	})
}

var (
	words    = regexp.MustCompile(`(?s)"[^"\n]*" *|\w+ *|. *`)
	comments = regexp.MustCompile(`//.*`)
)

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/autolang/autolang"
)

// printedError is an error that has been printed as JSON, and only sets the exit status.
type printedError struct{ error }

func (s printedError) Unwrap() error { return s.error }

func wantsColor(f *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(f)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func (c *console) report(err error) {
	if err == nil || errors.As(err, new(printedError)) {
		return
	}
	text := err.Error()
	if status(err) == exitUsage {
		text = "autolang: " + strings.TrimPrefix(text, "autolang: ")
	}
	if c.color {
		text = colorize(text)
	}
	if runtime := new(autolang.RuntimeError); errors.As(err, &runtime) && runtime.GoStack != nil {
		text += fmt.Sprintf("\n%v\n%s", runtime.Panic, runtime.GoStack)
	}
	_, _ = fmt.Fprintln(c.err, text) // there is nowhere left to report a failure
}

func colorize(text string) string {
	const bold, red, cyan, reset = "\x1b[1m", "\x1b[1;31m", "\x1b[36m", "\x1b[0m"
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		switch where, what, isError := strings.Cut(line, "error:"); {
		case strings.HasPrefix(line, "  hint:"):
			lines[i] = cyan + line + reset
		case strings.HasSuffix(line, "^") && strings.Trim(line, " ^") == "":
			lines[i] = red + line + reset
		case isError && !strings.HasPrefix(line, " "):
			lines[i] = bold + where + red + "error:" + reset + bold + what + reset
		}
	}
	return strings.Join(lines, "\n")
}

func writeJSON(out io.Writer, report any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// printed returns err, which has been reported as JSON, as a printedError, unless that could not be written.
func printed(writeErr, err error) error {
	if writeErr != nil || err == nil {
		return writeErr
	}
	return printedError{err}
}

func diagnosticsOf(err error) []autolang.Diagnostic {
	if compile := new(autolang.CompileError); errors.As(err, &compile) {
		return compile.Diagnostics
	}
	return []autolang.Diagnostic{}
}

package main

import (
	"encoding/json"
	"errors"
	"fmt"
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

// printJSON prints a report of err, and returns err as a printedError.
func (c *console) printJSON(report any, err error) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	if writeErr := encoder.Encode(report); writeErr != nil || err == nil {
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

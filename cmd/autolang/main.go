// Command autolang runs and checks scripts.
package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/internal/build"
)

// The exit statuses.
const (
	exitOK = iota
	exitThrew
	exitUsage
	exitNotCompiled
	exitLimit
	exitDenied
	exitWaiting
)

type commands struct {
	Run     runCommand       `cmd:"" help:"Run a script."`
	Check   checkCommand     `cmd:"" help:"Report a script's mistakes, and run nothing."`
	Disasm  disasmCommand    `cmd:"" help:"List a script's bytecode."`
	Prompt  promptCommand    `cmd:"" help:"Print the description of the tool that a model is given."`
	MCP     mcpCommand       `cmd:"" name:"mcp" help:"Offer that tool as an MCP server, over standard input and output."`
	Play    playCommand      `cmd:"" help:"Serve a live editor to a browser on this machine."`
	Version kong.VersionFlag `help:"Print the version."`
}

// grammarFor returns the commands that args could mean. Reading the flags of them all takes longer than most scripts do.
func grammarFor(args []string) any {
	if len(args) > 0 && args[0] == "run" {
		return new(struct {
			Run     runCommand       `cmd:"" help:"Run a script."`
			Version kong.VersionFlag `help:"Print the version."`
		})
	}
	return new(commands)
}

// console is the process's surroundings, which tests replace.
type console struct {
	ctx         context.Context
	in          io.Reader
	out, err    io.Writer
	color       bool        // of what goes to err
	interactive bool        // a person is at in and err
	opened      []io.Closer // what to close when the command ends
	collector   *collector
}

// log returns where warnings go.
func (c *console) log() *slog.Logger { return slog.New(slog.NewTextHandler(c.err, nil)) }

func main() {
	pace := postponeFirstCollection()
	go build.Warm() // while the flags are parsed and the script is read
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := execute(os.Args[1:], &console{ctx: ctx, in: os.Stdin, out: os.Stdout, err: os.Stderr, color: wantsColor(os.Stderr),
		interactive: isTerminal(os.Stdin) && isTerminal(os.Stderr), collector: pace})
	stop()
	os.Exit(status)
}

func execute(args []string, c *console) int {
	answered := false // by --help or --version
	parser := kong.Must(grammarFor(args),
		kong.Name("autolang"), kong.Description("Runs a model's script, checked first and under limits."),
		kong.WithHyphenPrefixedParameters(true), // for --max-ops -1
		kong.Vars{"version": "autolang " + version()}, kong.Writers(c.out, c.err), kong.Exit(func(int) { answered = true }))
	parsed, err := parser.Parse(args)
	if answered {
		return exitOK
	}
	if err != nil {
		err = errors.Join(err, errors.New(`see "autolang --help"`))
	} else {
		err = parsed.Run(c)
	}
	c.report(err)
	for _, each := range c.opened {
		_ = each.Close() // how a server exits does not change what the script did
	}
	return status(err)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func status(err error) int {
	var compile *autolang.CompileError
	var failure *autolang.RuntimeError
	switch {
	case err == nil:
		return exitOK
	case errors.As(err, new(*autolang.PendingError)):
		return exitWaiting
	case errors.Is(err, autolang.ErrJournal):
		return exitUsage
	case errors.Is(err, autolang.ErrDenied):
		return exitDenied
	case errors.As(err, &compile):
		return exitNotCompiled
	case !errors.As(err, &failure):
		return exitUsage
	}
	for _, limit := range []error{autolang.ErrOpLimit, autolang.ErrMemoryLimit, autolang.ErrDepthLimit, autolang.ErrCallLimit, autolang.ErrTimeout} {
		if failure.Exception == "" && errors.Is(err, limit) {
			return exitLimit
		}
	}
	return exitThrew
}

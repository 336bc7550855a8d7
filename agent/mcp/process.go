package mcp

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// process is a server that was started, with its pipes.
type process struct {
	command *exec.Cmd
	stdin   io.WriteCloser
	stdout  *os.File
	exited  chan struct{}
	exit    error // set when exited is closed
	stop    func() error
}

func startProcess(e *serverConfig, stderr io.Writer) (*process, error) {
	// drainTime is how long the pipes are read after the exit, as a child of the server may keep them open.
	const drainTime = 200 * time.Millisecond
	command := exec.Command(string(e.Command))
	for _, arg := range e.Args {
		command.Args = append(command.Args, string(arg))
	}
	command.Dir, command.Env, command.Stderr, command.WaitDelay = string(e.Cwd), environment(e.Env), stderr, drainTime
	stdout, serversEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = serversEnd.Close() }() // the server has its own copy
	command.Stdout = serversEnd
	stdin, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	p := &process{command: command, stdin: stdin, stdout: stdout, exited: make(chan struct{})}
	p.stop = sync.OnceValue(p.shutDown)
	go func() {
		if err := command.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.exit = err
		}
		close(p.exited)
		time.AfterFunc(drainTime, func() { _ = stdout.Close() })
	}()
	return p, nil
}

func environment(changes map[string]*scalar) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		_, changed := changes[name]
		return changed
	})
	for name, value := range changes {
		if value != nil {
			env = append(env, name+"="+string(*value))
		}
	}
	return env
}

// shutDown follows the protocol: it closes the input, then sends SIGTERM, then kills. Its error is of an exit that it did not force.
func (p *process) shutDown() error {
	_ = p.stdin.Close()
	if p.exitsWithin(900 * time.Millisecond) {
		return p.exit
	}
	if p.command.Process.Signal(syscall.SIGTERM) != nil || !p.exitsWithin(500*time.Millisecond) {
		_ = p.command.Process.Kill() // it fails only if the process has just gone
		p.exitsWithin(300 * time.Millisecond)
	}
	return nil
}

func (p *process) exitsWithin(timeout time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(timeout):
		return false
	}
}

// stderrTail keeps the end of a server's standard error, which says why it stopped.
type stderrTail struct {
	mu   sync.Mutex
	text []byte
}

func (t *stderrTail) Write(p []byte) (int, error) {
	const kept = 1000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-kept, 0):]
	return len(p), nil
}

func (t *stderrTail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
}

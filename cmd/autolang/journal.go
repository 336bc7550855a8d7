package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/autolang/autolang"
)

// journalFlags record a run, or follow the record of one.
type journalFlags struct {
	Record  *string  `xor:"journal" placeholder:"FILE" help:"Write the run's journal to FILE, which must be new or empty."`
	Replay  *string  `xor:"journal" placeholder:"FILE" help:"Take every answer from a journal, and never call the host."`
	Resume  *string  `xor:"journal" placeholder:"FILE" help:"Go on from the end of a journal, and add to it."`
	Approve []string `placeholder:"KEY" help:"With --resume, make a call that needs approval."`
	Retry   []string `placeholder:"KEY" help:"With --resume, make again a call that is in doubt."`
	Refuse  []string `placeholder:"KEY" help:"With --resume, have a call of either kind throw."`
}

func (f *journalFlags) journal(c *console) (opts []autolang.Option, err error) {
	if f.Resume == nil && len(f.Approve)+len(f.Retry)+len(f.Refuse) > 0 {
		return nil, errors.New("--approve, --retry and --refuse need --resume")
	}
	if path := cmp.Or(f.Replay, f.Resume); path != nil {
		earlier, err := readBytes(*path)
		if err != nil || f.Replay != nil {
			return []autolang.Option{autolang.WithReplay(earlier)}, err
		}
		opts = append(f.answers(), autolang.WithResume(earlier))
	}
	if path := cmp.Or(f.Record, f.Resume); path != nil {
		if info, err := os.Stat(*path); err == nil && f.Record != nil && info.Size() > 0 {
			return nil, fmt.Errorf("%s is not empty; go on from it with --resume, or remove it", *path)
		}
		// Each entry is on the disk before the call that it announces is made.
		file, err := os.OpenFile(*path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|os.O_SYNC, 0o600)
		if err != nil {
			return nil, err
		}
		opts, c.opened = append(opts, autolang.WithJournal(file)), append(c.opened, file)
	}
	return opts, nil
}

func (f *journalFlags) answers() (opts []autolang.Option) {
	for _, key := range f.Approve {
		opts = append(opts, autolang.WithApproval(key, true))
	}
	for _, key := range f.Retry {
		opts = append(opts, autolang.WithRetry(key, true))
	}
	for _, key := range f.Refuse {
		opts = append(opts, autolang.WithApproval(key, false), autolang.WithRetry(key, false))
	}
	return opts
}

// addResumeHint adds, to the error of a run that is waiting, how to go on.
func (f *journalFlags) addResumeHint(err error) error {
	var pending *autolang.PendingError
	if !errors.As(err, &pending) {
		return err
	}
	path := cmp.Or(f.Record, f.Resume)
	if path == nil {
		return fmt.Errorf("%w\n  hint: only a run with --record FILE can be resumed; on a terminal, you are asked", err)
	}
	for _, call := range pending.Calls {
		flag := "--approve"
		if call.Need == autolang.InDoubt {
			flag = "--retry"
		}
		err = fmt.Errorf("%w\n  hint: for %s at line %d, use --resume %s with %s or --refuse %s", err, call.Function, call.Line, *path, flag, call.Key)
	}
	return err
}

// terminalApprover puts each question to the person at the terminal, after flush has shown what the script printed.
func (c *console) terminalApprover(flush func() error) autolang.Option {
	lines := bufio.NewScanner(c.in)
	return autolang.WithApprover(func(_ context.Context, call autolang.PendingCall) (bool, error) {
		if err := flush(); err != nil {
			return false, err
		}
		if _, err := fmt.Fprintf(c.err, "Allow %s? [y/N] ", call); err != nil || !lines.Scan() {
			return false, errors.Join(err, lines.Err())
		}
		answer := strings.ToLower(strings.TrimSpace(lines.Text()))
		return answer == "y" || answer == "yes", nil
	})
}

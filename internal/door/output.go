package door

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/run"
)

const truncationMark = "\n[output truncated]\n"

func (d *door) Print(r *builtin.Run, text []byte) {
	const lockCost, writeCost = 2, 30
	r.Work(lockCost + len(text)>>4)
	if d.Output == nil {
		d.keep(text)
		return
	}
	r.Work(writeCost)
	d.stopIfClosed()
	d.mu.Lock()
	d.outcome.Printed += int64(len(text))
	d.mu.Unlock()
	d.inHost = "the output writer"
	_, err := d.Output.Write(text)
	if d.inHost = ""; err != nil {
		panic(&run.Failure{Kind: run.Stopped, Cause: err, Message: run.Clip("the output could not be written: " + err.Error())})
	}
}

// keep only ever appends, so the text that close has handed out stays as it was.
func (d *door) keep(text []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.outcome.Printed += int64(len(text)); d.outcome.Truncated {
		return
	}
	kept := cut(text, d.MaxOutput-len(d.output))
	if d.output == nil {
		d.output = make([]byte, 0, 256)
	}
	if d.output = append(d.output, kept...); len(kept) < len(text) {
		d.output, d.outcome.Truncated = append(d.output, truncationMark...), true
	}
}

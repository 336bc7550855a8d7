package runner

import (
	"math/rand/v2"
	"time"

	"github.com/autolang/autolang/internal/builtin"
)

func (x *runner) Now() time.Time {
	if x.Calls.Journal == nil {
		return time.Now()
	}
	now, err := x.boundary.Now(x.machine, x.machine.StrandID)
	if err != nil {
		panic(x.failureOf(err))
	}
	return now
}

func (x *runner) Seed() uint64 {
	if j := x.Calls.Journal; j != nil {
		return j.Head().Seed
	}
	return rand.Uint64()
}

func (x *runner) Sleep(r *builtin.Run, d time.Duration) {
	wake := time.Now().Add(d)
	if !r.Scheduler.PassTurn(d) {
		r.Scheduler.Abandon()
	}
	if d <= 0 {
		return
	}
	if err := x.boundary.WaitUntil(wake, r.StrandID); err != nil {
		panic(x.failureOf(err))
	}
}

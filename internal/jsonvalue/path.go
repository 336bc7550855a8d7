package jsonvalue

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// path is the way from the root to a place, which is worded only for a message. The zero value is the root.
type path struct {
	before *path
	last   value.Value // a key or an index
}

const pathSize = 32

// then returns the path to a member or an item. p must not be part of anything larger, which that would keep alive.
func (p *path) then(step value.Value) path {
	if step.Kind() == value.String && len(step.Str()) > longestKey {
		step = value.OfString(shortKey(step.Str()))
	}
	return path{p, step}
}

func (p path) isLong(r *builtin.Run) bool {
	const mostSteps = 40
	steps := 0
	for at := &p; at != nil; at = at.before {
		steps++
	}
	r.Work(steps >> 2)
	return steps > mostSteps
}

// text returns the path as it follows a $.
func (p path) text(r *builtin.Run) string {
	const longest = 200
	var steps []string
	for at := &p; at != nil && at.last.IsSet(); at = at.before {
		r.Work(8)
		if at.last.IsInt() {
			steps = append(steps, "["+strconv.FormatInt(at.last.Int(), 10)+"]")
		} else {
			steps = append(steps, "."+at.last.Str())
		}
	}
	slices.Reverse(steps)
	text := strings.Join(steps, "")
	if len(text) > longest {
		return fmt.Sprintf("%.*s…", longest, text)
	}
	return text
}

const longestKey = 60

func shortKey(key string) string {
	if len(key) <= longestKey {
		return key
	}
	return fmt.Sprintf("%.*s", longestKey, key)
}

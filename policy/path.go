package policy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/wire"
)

// path leads to a part of a call's arguments.
type path struct {
	text  string
	param string
	steps []string
}

const everyElement = "*"

// unknown stands for an argument that is not a constant, before the run has begun.
type unknown struct{}

func newPath(text string) path {
	steps := strings.Split(text, ".")
	return path{text, steps[0], steps[1:]}
}

func (p path) isIn(f Function) bool {
	at := slices.Index(f.Params, p.param)
	return at >= 0 && !slices.Contains(p.steps, "") && (f.Has == nil || f.Has(at, p.steps))
}

// every reports whether test accepts each value that steps lead to. What is missing is nil.
func every(v any, steps []string, test func(any) bool) bool {
	if len(steps) == 0 {
		return test(v)
	}
	step, rest := steps[0], steps[1:]
	switch v := v.(type) {
	case unknown, wire.Ambiguous:
		return test(v)
	case []any:
		if step == everyElement {
			return !slices.ContainsFunc(v, func(item any) bool { return !every(item, rest, test) })
		}
		if at, err := strconv.Atoi(step); err == nil && at >= 0 && at < len(v) {
			return every(v[at], rest, test)
		}
	case map[string]any:
		for key, item := range v {
			if step == everyElement && !every(item, rest, test) {
				return false
			}
			if key != step && strings.EqualFold(key, step) {
				return test(wire.Ambiguous{}) // many JSON decoders would read this key instead
			}
		}
		return step == everyElement || every(v[step], rest, test)
	}
	return test(nil)
}

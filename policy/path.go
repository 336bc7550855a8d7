package policy

import (
	"slices"
	"strconv"
	"strings"
)

// path leads to a part of a call's arguments.
type path struct {
	text  string
	param string
	steps []string
}

const everyElement = "*"

// These stand where a value cannot be given.
type (
	unknown   struct{} // it is not a constant, and the run has not begun
	ambiguous struct{} // its key is also spelled in another case, which many JSON decoders would read instead
)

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
	case unknown, ambiguous:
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
				return test(ambiguous{})
			}
		}
		return step == everyElement || every(v[step], rest, test)
	}
	return test(nil)
}

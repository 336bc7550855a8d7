package openapi

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/httpgate"
)

// route is the path template of an operation.
type route struct {
	function string
	segments []segment
	query    string // that the document wrote after the path
}

// segment is what is between two slashes. It has one more literal than it has variables, and they alternate.
type segment struct{ literals, variables []string }

func newRoute(function, template string) (*route, error) {
	template, _, _ = strings.Cut(template, "#") // a way to give one path several operations
	path, query, _ := strings.Cut(template, "?")
	path, isAbsolute := strings.CutPrefix(path, "/")
	switch {
	case !isAbsolute:
		return nil, errors.New("its path does not start with a slash")
	case httpgate.MayHaveDotSegment(unescaped(path)):
		return nil, errors.New("its path has a . or .. segment")
	case strings.ContainsAny(query, "{}"):
		return nil, errors.New("its path has a variable in a query")
	}
	r := &route{function: function, query: escape(query, "%&=+,:/@")}
	for text := range strings.SplitSeq(path, "/") {
		var s segment
		for {
			literal, rest, hasVariable := strings.Cut(text, "{")
			s.literals = append(s.literals, unescaped(literal))
			if !hasVariable {
				break
			}
			name, after, isClosed := strings.Cut(rest, "}")
			if !isClosed {
				return nil, errors.New("its path has a { that is never closed")
			}
			s.variables, text = append(s.variables, name), after
		}
		r.segments = append(r.segments, s)
	}
	return r, nil
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// variables returns each name once, in the order of the path.
func (r *route) variables() (names []string) {
	seen := map[string]bool{}
	for _, s := range r.segments {
		for _, name := range s.variables {
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	return names
}

// fill returns the path with a value, escaped already, for each variable.
func (r *route) fill(values map[string]string) string {
	var path strings.Builder
	for _, s := range r.segments {
		path.WriteByte('/')
		for i, literal := range s.literals {
			path.WriteString(escape(literal, ":@!$&'()*+,;="))
			if i < len(s.variables) {
				path.WriteString(values[s.variables[i]])
			}
		}
	}
	return path.String()
}

// rival returns another route that a server could choose for a path that r was filled in to, or nil.
// A policy's rules for that operation would not have been asked.
func (r *route) rival(path string, others []*route) *route {
	sent := strings.Split(path[1:], "/")
	for i, text := range sent {
		sent[i] = unescaped(text)
	}
	// Many servers decode %2F before they choose a route, and some then drop empty segments.
	var decoded []string
	if strings.Contains(path, "%2F") {
		decoded = strings.FieldsFunc(unescaped(path), func(c rune) bool { return c == '/' })
	}
	for _, other := range others {
		if other.query != "" && other.query != r.query {
			continue
		}
		if other.compare(r) > 0 && other.matches(sent) {
			return other
		}
		if decoded == nil {
			continue
		}
		if bare := other.withoutEndSlash(); bare.compare(r.withoutEndSlash()) != 0 && bare.matches(decoded) {
			return other
		}
	}
	return nil
}

// compare orders routes by how specific they are. A server tries the most specific first.
func (r *route) compare(other *route) int {
	return slices.CompareFunc(r.segments, other.segments, func(a, b segment) int { return a.literalSize() - b.literalSize() })
}

func (r *route) withoutEndSlash() *route {
	last := r.segments[len(r.segments)-1]
	if last.literalSize() > 0 || len(last.variables) > 0 {
		return r
	}
	return &route{segments: r.segments[:len(r.segments)-1]}
}

func (r *route) matches(texts []string) bool {
	return slices.EqualFunc(r.segments, texts, segment.matches)
}

func (s segment) literalSize() (size int) {
	for _, literal := range s.literals {
		size += len(literal)
	}
	return size
}

func (s segment) matches(text string) bool {
	text, fits := strings.CutPrefix(text, s.literals[0])
	if len(s.variables) == 0 {
		return fits && text == ""
	}
	last := len(s.literals) - 1
	for i := 1; i < last && fits; i++ {
		_, text, fits = strings.Cut(text, s.literals[i])
	}
	return fits && len(text) > len(s.literals[last]) && strings.HasSuffix(text, s.literals[last])
}

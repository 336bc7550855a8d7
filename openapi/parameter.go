package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/httpgate"
	"github.com/autolang/autolang/internal/schema"
)

// location is where a parameter is sent.
type location string

const (
	inPath   location = "path"
	inQuery  location = "query"
	inHeader location = "header"
	inCookie location = "cookie"
)

// parameter is an argument that goes in the URL, in a header or in the body.
type parameter struct {
	argument   string // its key among the arguments
	name       string // as it is sent
	in         location
	isRequired bool
	style      style
}

// place identifies a parameter of an operation.
type place struct {
	in   location
	name string
}

func placeOf(in location, name string) place {
	if in == inHeader {
		name = strings.ToLower(name)
	}
	return place{in, name}
}

// parameters reads those of a path and then those of its operation, which override them, and adds them to the input.
// Those in the path come first, so they keep their names.
func (r operationReader) parameters(route *route, listed []any, into *input) (params []parameter, err error) {
	if len(listed) > schema.MaxParams {
		return nil, fmt.Errorf("it has over %d parameters", schema.MaxParams)
	}
	var order []place
	described := map[place]object{}
	for _, name := range route.variables() { // one that the document forgot to describe is text
		at := place{inPath, name}
		order, described[at] = append(order, at), object{"name": name, "schema": object{"type": "string"}}
	}
	for _, each := range listed {
		p, err := r.follow(each)
		if err != nil {
			return nil, fmt.Errorf("a parameter: %w", err)
		}
		at := placeOf(location(as[string](p["in"])), as[string](p["name"]))
		if described[at] == nil && at.in == inPath { // the path has no place for it
			continue
		}
		if described[at] == nil {
			order = append(order, at)
		}
		described[at] = p
	}
	for _, at := range order {
		p, isScripts, err := r.parameter(at, described[at], into)
		if err != nil {
			return nil, fmt.Errorf("the parameter %.100q: %w", described[at]["name"], err)
		}
		if isScripts {
			params = append(params, p)
		}
	}
	return params, nil
}

// parameter adds one to the input, unless it is not for a script to give.
func (r operationReader) parameter(at place, described object, into *input) (p parameter, isScripts bool, err error) {
	p = parameter{name: as[string](described["name"]), in: at.in, isRequired: at.in == inPath || described["required"] == true}
	if r.client.provides(at) {
		return p, false, nil
	}
	if err := checkPlace(at); err != nil {
		if p.isRequired || !slices.Contains([]location{inQuery, inHeader, inCookie}, at.in) {
			return p, false, err
		}
		return p, false, nil
	}
	valueSchema := described["schema"]
	if content := as[object](described["content"]); len(content) > 0 {
		mediaType := slices.Min(slices.Collect(maps.Keys(content)))
		valueSchema = as[object](content[mediaType])["schema"]
		p.style, err = contentStyle(at.in, mediaType)
	} else {
		p.style, err = readStyle(at.in, described)
	}
	if err != nil {
		return p, false, err
	}
	p.argument = into.add(string(at.in), p.name, annotated(valueSchema, described), p.isRequired)
	return p, true, nil
}

// checkPlace says why a script cannot give a parameter, if it cannot.
func checkPlace(at place) error {
	switch {
	case at.name == "":
		return errors.New("it has no name")
	case at.in == inCookie, at == place{inHeader, "cookie"}:
		return errors.New("only the host can send a cookie, in a Cookie header")
	case at.in == inHeader && (httpgate.IsReserved(at.name) || !isHeaderName(at.name)):
		return errors.New("a script cannot set that header")
	case at.in != inPath && at.in != inQuery && at.in != inHeader:
		return fmt.Errorf("%.20q is no place for a parameter", at.in)
	}
	return nil
}

// readStyle reads a Parameter Object, or the Encoding Object of a form's field.
func readStyle(in location, described object) (style, error) {
	allowed := []styleName{simple}
	switch in {
	case inPath:
		allowed = []styleName{simple, label, matrix}
	case inQuery:
		allowed = []styleName{form, spaceDelimited, pipeDelimited, deepObject}
	}
	s := style{name: cmp.Or(styleName(as[string](described["style"])), allowed[0])}
	if !slices.Contains(allowed, s.name) {
		return s, fmt.Errorf("the style %.20q is not defined for the %s", s.name, in)
	}
	explode, isGiven := described["explode"].(bool)
	s.explode = explode || !isGiven && s.name == form
	s.allowReserved = in == inQuery && described["allowReserved"] == true
	return s, nil
}

// contentStyle is for a parameter that has a media type in place of a style.
func contentStyle(in location, mediaType string) (style, error) {
	s, _ := readStyle(in, nil) // the default is always defined
	switch formatOf(mediaType) {
	case jsonFormat:
		s.json = wholeAsJSON
	case textFormat:
	default:
		return s, fmt.Errorf("its media type %.100s is not supported", mediaType)
	}
	return s, nil
}

package openapi

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/autolang/autolang/internal/httpgate"
	"github.com/autolang/autolang/internal/schema"
	"github.com/autolang/autolang/internal/wire"
)

// prepare builds a call's request. What it refuses is an argument that does not fit, and the call is not made.
func (o *operation) prepare(m wire.Meter, encoded json.RawMessage) (schema.Send, *wire.Mismatch) {
	const baseCost, bytesPerByte = 200, 8
	c := o.client
	if int64(len(encoded)) > 6*(c.gate.MaxBody()+httpgate.MaxHeaders) { // JSON's longest escape has six bytes
		return nil, wire.Mismatchf("the request passes the limit of %d bytes", c.gate.MaxBody())
	}
	m.Charge(int64(baseCost+len(c.routes[o.method])+len(encoded)/2), 0)
	if o.body != nil && o.body.format == formFormat {
		m.Charge(int64(len(encoded)), bytesPerByte*int64(len(encoded))) // a form is decoded, where JSON is passed on
	}
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal(encoded, &arguments) // it is an object
	request, bad := o.request(arguments)
	if bad != nil {
		return nil, bad
	}
	size := int64(len(request.URL) + len(request.Body))
	m.Charge(size/4, size)
	if err := c.gate.CheckSize(request); err != nil {
		return nil, wire.Mismatchf("%v", err)
	}
	return func(ctx context.Context) (json.RawMessage, error) { return c.send(ctx, o, request) }, nil
}

func (o *operation) request(arguments map[string]json.RawMessage) (r httpgate.Request, bad *wire.Mismatch) {
	r = httpgate.Request{Method: o.method, Header: http.Header{}}
	values := map[string]string{}
	query := &formWriter{limit: httpgate.MaxHeaders, declared: o.queryNames()}
	query.WriteString(o.route.query)
	for _, p := range o.params {
		given, isGiven := arguments[p.argument]
		if !isGiven {
			continue
		}
		delete(arguments, p.argument)
		if len(given) > 6*httpgate.MaxHeaders {
			return r, refusal(p.argument, query.errTooLong())
		}
		var err error
		switch v := decode(given); p.in {
		case inPath:
			values[p.name], err = p.style.inPath(p.name, v)
		case inQuery:
			err = query.write(p, v)
		default:
			err = setHeader(r.Header, p, v)
		}
		if err != nil {
			return r, refusal(p.argument, err)
		}
	}
	path := o.route.fill(values)
	if bad := o.checkPath(path); bad != nil {
		return r, bad
	}
	r.URL = o.client.base + path
	if query.Len() > 0 {
		r.URL += "?" + query.String()
	}
	if o.result.accept != "" {
		r.Header.Set("Accept", o.result.accept)
	}
	if o.body == nil {
		return r, nil
	}
	text, isSent, bad := o.body.encode(arguments, int(o.client.gate.MaxBody()))
	if isSent {
		r.Body = text
		r.Header.Set("Content-Type", o.body.contentType)
	}
	return r, bad
}

// queryNames returns the names in the query that a parameter, the path or the host has.
func (o *operation) queryNames() nameSet {
	names := nameSet{}
	for _, p := range o.params {
		if p.in == inQuery {
			names.add(p.name)
		}
	}
	fixed, _ := url.ParseQuery(o.route.query) // what it can read is what a server can
	for name := range fixed {
		names.add(name)
	}
	for at := range o.client.provided {
		if at.in == inQuery {
			names.add(at.name)
		}
	}
	return names
}

func setHeader(header http.Header, p parameter, v any) error {
	text, isSent, err := p.style.inHeader(v)
	if isSent {
		header.Set(p.name, text)
	}
	return err
}

// checkPath refuses arguments that would lead a server to another operation than the one that was called.
func (o *operation) checkPath(path string) *wire.Mismatch {
	if httpgate.MayHaveDotSegment(unescaped(path)) {
		return wire.Mismatchf("the path %.200s has a . or .. segment, or text that is percent-encoded already", path)
	}
	if other := o.route.rival(path, o.client.routes[o.method]); other != nil {
		return wire.Mismatchf("the path %.200s belongs to the operation %s", path, other.function)
	}
	return nil
}

// refusal blames an argument. It is nil if err is.
func refusal(argument string, err error) *wire.Mismatch {
	if err == nil {
		return nil
	}
	return wire.Mismatchf("%v", err).In(argument)
}

package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/schema"
)

// operation is all that a call needs. It holds nothing of the document.
type operation struct {
	client *client
	method string
	route  *route
	params []parameter
	body   *body // or nil
	result result
}

var methods = [...]string{"get", "head", "post", "put", "patch", "delete", "options", "trace"}

func (o *operation) onlyReads() bool {
	return o.method == http.MethodGet || o.method == http.MethodHead
}

// operationReader reads the operations of one document.
type operationReader struct {
	document
	client  *client
	servers []string // the document's own
}

// readOperations returns the functions in the order of their paths, and adds every route to the client.
func readOperations(d document, c *client) (functions []schema.Operation, leftOut []build.LeftOut) {
	r := operationReader{d, c, serverURLs(d.Member("servers"))}
	for _, path := range d.Keys("paths") {
		if strings.HasPrefix(path, "x-") {
			continue
		}
		item, err := d.follow(d.Member("paths", path))
		if err != nil {
			leftOut = append(leftOut, build.LeftOut{Name: path, Reason: err.Error()})
		}
		for _, method := range methods {
			described, found := item[method].(object)
			if !found {
				continue
			}
			id := cmp.Or(as[string](described["operationId"]), nameOf(method, path))
			function, err := r.read(id, strings.ToUpper(method), path, item, described)
			if err != nil {
				leftOut = append(leftOut, build.LeftOut{Name: id, Reason: err.Error()})
				continue
			}
			functions = append(functions, function)
		}
	}
	return functions, leftOut
}

// nameOf names an operation that has no id: GET /pets/{id} is get_pets_id.
func nameOf(method, path string) string {
	words := strings.FieldsFunc(path, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	return strings.Join(append([]string{method}, words...), "_")
}

func (r operationReader) read(id, method, path string, item, described object) (_ schema.Operation, err error) {
	o := &operation{client: r.client, method: method}
	if o.route, err = newRoute(declare.Identifier(id), path); err != nil {
		return schema.Operation{}, err
	}
	r.client.routes[method] = append(r.client.routes[method], o.route)
	if method == http.MethodTrace {
		return schema.Operation{}, errors.New("TRACE would echo the credentials")
	}
	if err := r.checkServers(described["servers"], item["servers"]); err != nil {
		return schema.Operation{}, err
	}
	in := &input{properties: object{}}
	if o.params, err = r.parameters(o.route, slices.Concat(as[[]any](item["parameters"]), as[[]any](described["parameters"])), in); err != nil {
		return schema.Operation{}, err
	}
	if o.body, err = r.body(o, described["requestBody"], in); err != nil {
		return schema.Operation{}, err
	}
	if len(in.properties) > schema.MaxParams {
		return schema.Operation{}, fmt.Errorf("it has over %d parameters", schema.MaxParams)
	}
	function := schema.Operation{Name: id, Description: docOf(method, path, item, described) + in.needs, Input: in.schema(), ReadOnly: o.onlyReads(), Request: o.prepare}
	o.result, function.Output = r.result(method, as[object](described["responses"]))
	function.Answer = o.result.answer()
	r.Spend(len(function.Description) / 8) // a path item that many paths refer to is declared for each
	return function, nil
}

// checkServers refuses an operation that the document puts on another server than the rest.
func (r operationReader) checkServers(ofOperation, ofPath any) error {
	own := serverURLs(ofOperation)
	if len(own) == 0 {
		own = serverURLs(ofPath)
	}
	r.Spend(len(own) * len(r.servers))
	isUsual := func(url string) bool { return url == r.client.base || slices.Contains(r.servers, url) }
	if len(own) == 0 || len(r.servers) == 0 || r.Err() != nil || slices.ContainsFunc(own, isUsual) {
		return nil
	}
	return fmt.Errorf("it is served from %.200s, and not from the base URL", own[0])
}

func docOf(method, path string, item, described object) string {
	summary, description := as[string](described["summary"]), as[string](described["description"])
	if summary+description == "" {
		summary, description = as[string](item["summary"]), as[string](item["description"])
	}
	if strings.HasPrefix(description, summary) {
		summary = ""
	}
	doc := sentences(summary, description)
	if described["deprecated"] == true {
		doc += " (deprecated)"
	}
	return fmt.Sprintf("%s (%s %s)", doc, method, path)
}

// input collects a function's parameters as one JSON Schema.
type input struct {
	properties object
	required   []any
	rest       any // the schema of a body's other properties, or nil
	needs      string
}

// add returns the name of the argument: the given one, with a prefix for as long as that is taken. property is not nil.
func (in *input) add(prefix, name string, property any, isRequired bool) string {
	for in.properties[name] != nil {
		name = prefix + "_" + name
	}
	in.properties[name] = property
	if isRequired {
		in.required = append(in.required, name)
	}
	return name
}

func (in *input) schema() object {
	return object{"type": "object", "properties": in.properties, "required": in.required, "additionalProperties": in.rest}
}

// annotated returns the schema of a parameter or of a whole body, with what the object around it says.
// It is sent even if it borrows the schema of a read-only property.
func annotated(valueSchema any, around object) object {
	with := object{"allOf": []any{valueSchema}, "readOnly": false}
	for _, keyword := range [...]string{"description", "deprecated"} {
		if around[keyword] != nil {
			with[keyword] = around[keyword]
		}
	}
	return with
}

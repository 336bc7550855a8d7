// Package openapi makes a library from an OpenAPI 3.0 or 3.1 document.
//
// Each operation is a typed function. Its requests reach only the base URL that the host gives, under the
// address rule and the caps of std/http, and no reference is ever fetched. docs/openapi.md has the mapping.
package openapi

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/netip"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
)

// Config says where an API is, and how to reach it.
type Config struct {
	// URL, such as "https://api.example.com/v1", comes before each operation's path. It is required:
	// a document does not choose where credentials go.
	URL string
	// Credentials are headers that are added to each request, and blanked out of a response that repeats them.
	// One that the document declares as an API key in the query is sent there.
	Credentials map[string]string
	// CredentialsFor, if set, adds to Credentials for each call, from the run's context.
	// After an error nothing is sent. Runs may call it from many goroutines at once.
	CredentialsFor func(context.Context) (map[string]string, error)
	// Headers are added in the same way, but are not secret, so they are never blanked out.
	Headers map[string]string

	// Private lists the private addresses that the URL's name may resolve to. A URL with an IP address needs no entry.
	Private []netip.Prefix
	// MaxBody caps a request, and a response after it is decompressed. The default is 4 MiB.
	MaxBody int64
	// TLS is optional, for a private authority or a client certificate.
	TLS *tls.Config

	// AutoImport lets a script use the library without @import.
	AutoImport bool
}

// Library returns the operations of a document, JSON or YAML, as the members of an object that is named after the library.
// One that cannot be supported is left out, and [bindings.Library.LeftOut] says why. The library keeps connections
// open between runs, so make it once.
func Library(name string, document []byte, config Config) (*bindings.Library, error) {
	if _, err := bindings.NewLibrary(name, "", nil); err != nil { // which knows the rules for a name
		return nil, fmt.Errorf("openapi: %w", err)
	}
	lib, err := newLibrary(name, document, config)
	if err != nil {
		return nil, fmt.Errorf("openapi: library %q: %w", name, err)
	}
	return (*bindings.Library)(lib), nil
}

func newLibrary(name string, text []byte, config Config) (*build.Library, error) {
	d, err := readDocument(text)
	if err != nil {
		return nil, err
	}
	c, err := newClient(d, config)
	if err != nil {
		return nil, err
	}
	operations, leftOut := readOperations(d, c)
	if err := d.Err(); err != nil {
		return nil, err
	}
	if len(operations) == 0 {
		return nil, build.WithLeftOut(errors.New("the document has no operation that a script could call"), leftOut)
	}
	def, err := d.Define(name, d.summary(), operations)
	if err != nil {
		return nil, err
	}
	def.AutoImport, def.LeftOut = config.AutoImport, leftOut
	lib := build.NewLibrary(def)
	return lib, lib.Prepare()
}

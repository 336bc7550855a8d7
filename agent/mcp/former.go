package mcp

import (
	"context"
	"iter"
	"reflect"
	"slices"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/internal/build"
)

// addFormerListing lets lib, which was made of listed, fit a journal of the first release. That release claimed to have roots, and
// a server may offer such a client more tools. They are in the journal's hash, so if nothing else fits, they are listed once.
func (l *link) addFormerListing(lib *build.Library, listed listing) {
	own := lib.Definition().Former
	var known atomic.Pointer[[]string]
	lib.SetFormer(func(ctx context.Context) iter.Seq[string] {
		return func(yield func(string) bool) {
			for text := range own(ctx) {
				if !yield(text) {
					return
				}
			}
			if known.Load() == nil {
				texts, err := l.declarationsWithRoots(ctx, listed)
				if err != nil {
					l.log.Warn("the tools could not be listed for a journal of format 1", "error", withoutURL(err))
					return
				}
				known.Store(&texts)
			}
			slices.Values(*known.Load())(yield)
		}
	})
}

// declarationsWithRoots returns what the first release would declare for the server, from a connection that calls no tool.
// It returns none if a tool of current is not the same there, as a journal could then mean something else by it.
func (l *link) declarationsWithRoots(ctx context.Context, current listing) ([]string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.ctx, cancel)()
	c, err := dialer{config: l.config, log: l.log, onToolsChanged: func() {}, claimsRoots: true}.dial(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = c.close() }() // how it ends does not change what it listed
	former, err := listingOf(ctx, c.session)
	if err != nil {
		return nil, err
	}
	byName := map[string]*sdk.Tool{}
	for _, tool := range former.tools {
		byName[tool.Name] = tool
	}
	if slices.ContainsFunc(current.tools, func(tool *sdk.Tool) bool { return !reflect.DeepEqual(tool, byName[tool.Name]) }) {
		return nil, nil
	}
	lib, err := former.library(l.name, l.call)
	if err != nil {
		return nil, err
	}
	return slices.Collect((*build.Library)(lib).Definition().Former(ctx)), nil
}

package journal

import (
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/depend"
)

// Program is what a journal must fit.
type Program struct {
	Script string
	// Facts is what the script relies on in its libraries.
	Facts []depend.Fact
	// Format 1 has the hash of each whole library instead. Declarations returns their texts by name,
	// and HasFormer searches the other texts of one that mean the same to such a run.
	Declarations func() map[string]string
	HasFormer    func(library string, matches func(text string) bool) bool
}

func (p *Program) check(recorded Entry) error {
	switch {
	case recorded.Script != textDigest(p.Script):
		return Errorf("the script has changed since it was recorded")
	case recorded.Version == firstVersion:
		return p.checkLibraries(recorded.Libraries)
	}
	if err := recorded.Uses.Check(p.Facts); err != nil {
		return Errorf("%w", err)
	}
	return nil
}

func (p *Program) checkLibraries(recorded map[string]string) error {
	now := map[string]string{}
	for name, text := range p.Declarations() {
		isRecorded := func(text string) bool { return textDigest(text) == recorded[name] }
		now[name] = textDigest(text)
		if now[name] != recorded[name] && p.HasFormer(name, isRecorded) {
			now[name] = recorded[name]
		}
	}
	return changed("library", recorded, now)
}

// textDigest hashes source text without its byte order mark, CRs before line feeds and final line feeds.
// An editor or a checkout may change those, and they do not affect the program.
func textDigest(text string) string {
	return Digest([]byte(strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), "\n")))
}

// changed names a difference between two sets of hashes.
func changed(what string, then, now map[string]string) error {
	for _, name := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(then)), maps.Keys(now)))) {
		if then[name] != now[name] {
			return Errorf("the %s %q has changed since it was recorded", what, name)
		}
	}
	return nil
}

// ChangedField returns the path of a field whose hash is not the recorded one, or "". Unless
// all are wanted, it passes over those that only one side has, as libraries gain and lose fields.
func ChangedField(recorded, now map[string]string, wantsAll bool) string {
	for _, path := range slices.Sorted(maps.Keys(recorded)) {
		if sum, has := now[path]; sum != recorded[path] && (has || wantsAll) {
			return path
		}
	}
	return ""
}

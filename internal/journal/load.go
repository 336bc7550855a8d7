package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Load reads what an earlier run of the same script wrote, and checks every entry.
// former returns the other declarations of a library that mean the same to such a run.
// stopped is called between entries, and ends the load by returning true.
func (j *Journal) Load(data []byte, former func(library string) []string, stopped func() bool) error {
	now := j.head
	j.byCall = map[callKey]*Entry{}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	for n := 1; ; n++ {
		if stopped() {
			return Errorf("it was not read to its end")
		}
		var e Entry
		switch err := decoder.Decode(&e); {
		case errors.Is(err, io.EOF) && n == 1:
			return Errorf("it is empty")
		case errors.Is(err, io.EOF):
			if j.head.Script != now.Script {
				return Errorf("the script has changed since it was recorded")
			}
			return j.checkLibraries(now.Libraries, former)
		case errors.Is(err, io.ErrUnexpectedEOF):
			return Errorf("entry %d is cut short; if a crash did that, remove it", n)
		case n == 1 && e.Version > version:
			return Errorf("version %d is not supported; this release reads version %d", e.Version, version)
		case err != nil:
			return Errorf("entry %d is damaged: %v", n, err)
		}
		if problem := j.load(&e, n == 1); problem != "" {
			return Errorf("entry %d %s", n, problem)
		}
	}
}

func (j *Journal) checkLibraries(now map[string]string, former func(library string) []string) error {
	for name, recorded := range j.head.Libraries {
		isRecorded := func(text string) bool { return textDigest(text) == recorded }
		if digest, used := now[name]; used && digest != recorded && slices.ContainsFunc(former(name), isRecorded) {
			now[name] = recorded
		}
	}
	return changed("library", j.head.Libraries, now)
}

func (j *Journal) load(e *Entry, first bool) (problem string) {
	if first {
		j.head = *e
	}
	var compact bytes.Buffer
	if json.Compact(&compact, e.Value) == nil { // it fails only if there is no value
		e.Value = compact.Bytes()
	}
	line, sum := e.line(j.head.Run)
	switch {
	case first && (e.Kind != head || e.Version != version || e.Parallel < 1):
		return "is not the start of a journal"
	case sum != e.Sum:
		return "is damaged, or belongs to another run: its checksum is wrong"
	case first:
	case e.Kind == Answer || e.Kind == Verdict:
		if earlier := j.Find(e.Kind, e.Call); earlier != nil && earlier.Sum != e.Sum {
			return fmt.Sprintf("is a second %s for call %d", e.Kind, e.Call)
		}
		if e.Kind == Answer && j.Find(Start, e.Call) == nil {
			return fmt.Sprintf("answers call %d, whose start is missing", e.Call)
		}
	case e.Step != len(j.steps)+1:
		return fmt.Sprintf("is step %d, but step %d is due; entries are missing, repeated or out of order", e.Step, len(j.steps)+1)
	default:
		j.steps = append(j.steps, e)
	}
	j.byCall[callKey{e.Kind, e.Call}] = e
	j.text = append(j.text, line...)
	return ""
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

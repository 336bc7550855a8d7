package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Load reads what an earlier run of p wrote, and checks every entry.
// stopped is called between entries, and ends the load by returning true.
func Load(data []byte, p Program, stopped func() bool) (*Journal, error) {
	j := &Journal{byCall: map[callKey]*Entry{}, fields: map[string][]string{}}
	if err := j.loadAll(data, stopped); err != nil {
		return nil, err
	}
	return j, p.check(j.head)
}

// HasFirstFormat reports whether a journal says that the first release wrote it. It checks nothing else.
func HasFirstFormat(data []byte) bool {
	var head struct{ Version int }
	return decoderOf(data).Decode(&head) == nil && head.Version == firstVersion
}

func decoderOf(data []byte) *json.Decoder {
	return json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
}

func (j *Journal) loadAll(data []byte, stopped func() bool) error {
	decoder := decoderOf(data)
	for n := 1; ; n++ {
		if stopped() {
			return Errorf("it was not read to its end")
		}
		var e Entry
		switch err := decoder.Decode(&e); {
		case errors.Is(err, io.EOF) && n == 1:
			return Errorf("it is empty")
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return Errorf("entry %d is cut short; if a crash did that, remove it", n)
		case n == 1 && e.Version > version:
			return Errorf("version %d is not supported; this release reads up to version %d", e.Version, version)
		case err != nil:
			return Errorf("entry %d is damaged: %v", n, err)
		}
		if problem := j.load(&e, n == 1); problem != "" {
			return Errorf("entry %d %s", n, problem)
		}
	}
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
	case first && (e.Kind != head || e.Version < firstVersion || e.Parallel < 1):
		return "is not the start of a journal"
	case sum != e.Sum:
		return "is damaged, or belongs to another run: its checksum is wrong"
	case first:
	case e.Kind == class:
		j.fields[e.Class] = e.Fields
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

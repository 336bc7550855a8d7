package door

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/autolang/autolang/policy"
)

// ErrJournal is behind every reason why a run cannot have, or follow, a journal.
var ErrJournal = errors.New("journal")

func journalErrorf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrJournal, fmt.Sprintf(format, args...))
}

const journalVersion = 1

// The kinds of entry. Steps are written by the strand that has the turn, so they have one order, and
// numbers. Notes are about a call that a step has named, and may come at any time after it.
const (
	kindHead    = "run"
	kindClock   = "clock"   // a step
	kindCall    = "call"    // a step: what the policy decided
	kindStart   = "start"   // a step: the call is about to be made
	kindRefusal = "refusal" // a step in place of start: a quota or a person said no
	kindVerdict = "verdict" // a note: a person answered before the call's turn came
	kindAnswer  = "answer"  // a note
)

// entry is one line of a journal.
type entry struct {
	Version int    `json:"version,omitempty"`
	Kind    string `json:"kind"`

	Run       string            `json:"run,omitempty"`
	Script    string            `json:"script,omitempty"`
	Libraries map[string]string `json:"libraries,omitempty"`
	Inputs    map[string]string `json:"inputs,omitempty"`
	Seed      uint64            `json:"seed,omitempty,string"`
	Parallel  int               `json:"parallel,omitempty"`

	Step     int           `json:"step,omitempty"`
	Strand   int           `json:"strand,omitempty"`
	Call     int           `json:"call,omitempty"`
	Function string        `json:"function,omitempty"`
	ArgsHash string        `json:"argsHash,omitempty"`
	Decision policy.Effect `json:"decision,omitempty"`
	Rule     string        `json:"rule,omitempty"`
	Reason   string        `json:"reason,omitempty"`
	Nanos    int64         `json:"nanos,omitempty,string"`

	// An answer has one of these. Unfit says why the host's value is not what its function declares.
	Value json.RawMessage `json:"value,omitempty"`
	Error *string         `json:"error,omitempty"`
	Unfit string          `json:"unfit,omitempty"`

	Sum string `json:"sum,omitempty"`
}

// line returns e with the checksum that ties it to a run.
func (e entry) line(run string) (_ []byte, sum string) {
	const sumLength = 16
	e.Sum = ""
	var b bytes.Buffer
	b.WriteString(run)
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // only Value could fail, and it is JSON that was parsed or that we wrote
	sum = digest(b.Bytes())[:sumLength]
	return fmt.Appendf(b.Bytes()[len(run):b.Len()-len("}\n")], ",\"sum\":%q}\n", sum), sum
}

type noteKey struct {
	kind string
	call int
}

// Journal is the record of one run: what is to be replayed, and what has been added.
type Journal struct {
	// Store, if set, gets each new entry.
	Store io.Writer
	// Offline forbids going past the end.
	Offline bool

	head     entry
	resumed  bool
	steps    []entry // those that were read
	taken    int     // steps replayed or added
	notes    map[noteKey]*entry
	closed   atomic.Bool
	mu       sync.Mutex
	text     []byte
	storeErr error
}

// NewJournal returns the journal of a run that has not begun.
func NewJournal(script string, declarations map[string]string) *Journal {
	j := &Journal{head: entry{Version: journalVersion, Kind: kindHead, Script: textDigest(script), Libraries: map[string]string{}}}
	for name, text := range declarations {
		j.head.Libraries[name] = textDigest(text)
	}
	return j
}

// textDigest ignores what an editor or a checkout changes, and the lexer does not see.
func textDigest(text string) string {
	return digest([]byte(strings.TrimRight(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"), "\n")))
}

// Load reads what an earlier run of the same script wrote, and checks every entry.
func (j *Journal) Load(data []byte) error {
	now := j.head
	j.resumed, j.notes = true, map[noteKey]*entry{}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	for n := 1; ; n++ {
		var e entry
		switch err := decoder.Decode(&e); {
		case errors.Is(err, io.EOF) && n == 1:
			return journalErrorf("it is empty")
		case errors.Is(err, io.EOF):
			if j.head.Script != now.Script {
				return journalErrorf("the script has changed since it was recorded")
			}
			return changed("library", j.head.Libraries, now.Libraries)
		case errors.Is(err, io.ErrUnexpectedEOF):
			return journalErrorf("entry %d is cut short; if a crash did that, remove it", n)
		case n == 1 && e.Version > journalVersion:
			return journalErrorf("version %d is not supported; this release reads version %d", e.Version, journalVersion)
		case err != nil:
			return journalErrorf("entry %d is damaged: %v", n, err)
		}
		if problem := j.load(&e, n == 1); problem != "" {
			return journalErrorf("entry %d %s", n, problem)
		}
	}
}

func (j *Journal) load(e *entry, first bool) (problem string) {
	if first {
		if j.head = *e; e.Kind != kindHead || e.Version != journalVersion || e.Parallel < 1 {
			return "is not the start of a journal"
		}
	}
	line, sum := e.line(j.head.Run)
	switch key := (noteKey{e.Kind, e.Call}); {
	case sum != e.Sum:
		return "is damaged, or belongs to another run: its checksum is wrong"
	case first:
	case e.Kind == kindAnswer || e.Kind == kindVerdict:
		if earlier := j.notes[key]; earlier != nil && earlier.Sum != e.Sum {
			return fmt.Sprintf("is a second %s for call %d", e.Kind, e.Call)
		}
		if e.Kind == kindAnswer && j.notes[noteKey{kindStart, e.Call}] == nil {
			return fmt.Sprintf("answers call %d, whose start is missing", e.Call)
		}
		j.notes[key] = e
	case e.Step != len(j.steps)+1:
		return fmt.Sprintf("is step %d, but step %d is due; entries are missing, repeated or out of order", e.Step, len(j.steps)+1)
	default:
		j.steps, j.notes[key] = append(j.steps, *e), e
	}
	j.text = append(j.text, line...)
	return ""
}

// changed names a difference between two sets of hashes.
func changed(what string, then, now map[string]string) error {
	for _, name := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(then)), maps.Keys(now)))) {
		if then[name] != now[name] {
			return journalErrorf("the %s %q has changed since it was recorded", what, name)
		}
	}
	return nil
}

// add appends an entry and stores it. Any goroutine may call it.
func (j *Journal) add(e entry) error {
	line, _ := e.line(j.head.Run)
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.storeErr != nil || j.closed.Load() { // nothing may follow a gap, or the return of Run
		return j.storeErr
	}
	if j.text = append(j.text, line...); j.Store != nil {
		_, j.storeErr = j.Store.Write(line)
	}
	return j.storeErr
}

func (j *Journal) written() []byte {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clip(j.text)
}

// IsUnanswered reports whether the journal was loaded with the start of the call that has the given key, and no answer.
func (j *Journal) IsUnanswered(key string) bool {
	return slices.ContainsFunc(j.steps, func(e entry) bool {
		return e.Kind == kindStart && j.note(kindAnswer, e.Call) == nil && j.key(e.Call) == key
	})
}

func (j *Journal) key(call int) string { return fmt.Sprint(j.head.Run, "-", call) }

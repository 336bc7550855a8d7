package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// Unmarshal is json.Unmarshal for a file that a person saved. It takes a byte order mark, refuses
// another encoding in place of garbling it, and gives the line of a mistake.
func Unmarshal(data []byte, into any) error {
	data = withoutBOM(data)
	if !utf8.Valid(data) {
		return errors.New("it is not UTF-8, which JSON must be")
	}
	err := json.Unmarshal(data, into)
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		return fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	return err
}

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

// Package configfile reads the configuration files of MCP hosts: JSON with comments, and variables in its text.
package configfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/autolang/autolang/internal/lazy"
	"github.com/autolang/autolang/internal/schema"
)

// Decode is json.Unmarshal for a text that may have comments and trailing commas.
func Decode(config []byte, into any) error {
	// The line end lets a comment be last.
	standard, err := hujson.Standardize(slices.Concat(bytes.TrimPrefix(config, []byte("\uFEFF")), []byte("\n")))
	if err == nil {
		err = schema.Unmarshal(standard, into)
	}
	if err != nil {
		return fmt.Errorf("reading the configuration, which must be JSON in UTF-8: %w", err)
	}
	return nil
}

// Scalar is text that may be written as a number or a Boolean.
type Scalar string

// UnmarshalJSON takes any value but an object or an array.
func (s *Scalar) UnmarshalJSON(data []byte) error {
	if strings.IndexByte(`"n{[`, data[0]) >= 0 {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = Scalar(data)
	return nil
}

// Expand replaces the variables in each text. One that is unset is an error.
func Expand(texts ...*Scalar) (err error) {
	for _, text := range texts {
		var unset []string
		*text, unset = Expanded(*text, LookUp)
		for _, name := range unset {
			err = errors.Join(err, fmt.Errorf("the variable %s is not set", name))
		}
	}
	return err
}

// ExpandValues is [Expand] for the values of a map.
func ExpandValues(texts map[string]Scalar) (err error) {
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		text := texts[key]
		err = errors.Join(err, Expand(&text))
		texts[key] = text
	}
	return err
}

var variable = lazy.Regexp(`\$\{(?:env:)?([A-Za-z_]\w*|input:[\w.-]+|/)(:-[^}]*)?\}`)

// Expanded replaces ${NAME}, ${env:NAME} and ${NAME:-default}, and lists the names that have no value.
func Expanded(text Scalar, valueOf func(name string) (string, bool)) (_ Scalar, unset []string) {
	return Scalar(variable().ReplaceAllStringFunc(string(text), func(written string) string {
		parts := variable().FindStringSubmatch(written)
		value, isSet := valueOf(parts[1])
		if fallback, hasFallback := strings.CutPrefix(parts[2], ":-"); hasFallback {
			return cmp.Or(value, fallback)
		}
		if !isSet {
			unset = append(unset, parts[1])
			return written
		}
		return value
	})), unset
}

// LookUp returns a variable of the environment, or else one that editors define. Their workspace is the current folder.
func LookUp(name string) (string, bool) {
	if value, isSet := os.LookupEnv(name); isSet {
		return value, true
	}
	switch name {
	case "userHome":
		home, err := os.UserHomeDir()
		return home, err == nil
	case "workspaceFolder":
		folder, err := os.Getwd()
		return folder, err == nil
	case "workspaceFolderBasename":
		folder, err := os.Getwd()
		return filepath.Base(folder), err == nil
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	}
	return "", false
}

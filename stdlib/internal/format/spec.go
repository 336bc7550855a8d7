package format

import (
	"math"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
)

const (
	absent    = -1
	flagOrder = "-#+ 0,(<" // as Java lists them in a message
	// maxCount is where a width or precision saturates. It leaves room in an int for sums of them.
	maxCount = min(math.MaxInt32, math.MaxInt/4)
)

// spec is one %[index$][flags][width][.precision]conversion.
type spec struct {
	source                  string
	flags                   string
	index, width, precision int
	verb                    byte // in lower case
	upper                   bool
}

func (s *spec) has(flag byte) bool { return strings.IndexByte(s.flags, flag) >= 0 }

// number reads the digits at text[at:], or returns absent.
func number(text string, at int) (n, end int) {
	for end = at; end < len(text) && text[end] >= '0' && text[end] <= '9'; end++ {
		n = int(min(int64(n)*10+int64(text[end]-'0'), maxCount))
	}
	if end == at {
		return absent, at
	}
	return n, end
}

// parseSpec reads the specifier that text starts with.
func parseSpec(r *builtin.Run, text string) spec {
	s, at := spec{index: absent, precision: absent}, 1
	if n, end := number(text, at); n != absent && strings.HasPrefix(text[end:], "$") {
		s.index, at = n, end+1
	}
	for start := at; at < len(text) && strings.IndexByte(flagOrder, text[at]) >= 0; at++ {
		if s.has(text[at]) {
			r.Throw("DuplicateFormatFlagsException", "Flags = '%c'", text[at])
		}
		s.flags = text[start : at+1]
	}
	s.width, at = number(text, at)
	if strings.HasPrefix(text[at:], ".") {
		if n, end := number(text, at+1); n != absent {
			s.precision, at = n, end
		}
	}
	if at == len(text) || text[at] != '%' && (text[at]|' ' < 'a' || text[at]|' ' > 'z') {
		r.Throw("UnknownFormatConversionException", "Conversion = '%.1s'", text[min(1, len(text)-1):])
	}
	s.source, s.verb = text[:at+1], text[at]
	if strings.IndexByte("SBCXEG", s.verb) >= 0 {
		s.verb, s.upper = s.verb|' ', true
	}
	s.check(r)
	return s
}

func (s *spec) check(r *builtin.Run) {
	var refused string
	switch s.verb {
	case 's', 'b', 'c', '%', 'n':
		refused = "#+ 0,("
	case 'd', 'g':
		refused = "#"
	case 'x', 'o', 'e':
		refused = ","
	case 'f':
	case 't', 'T', 'a', 'A', 'h', 'H':
		r.Throw(builtin.UnsupportedOperation, "format has no %%%c; for dates use DateTimeFormatter", s.verb)
	default:
		r.Throw("UnknownFormatConversionException", "Conversion = '%c'", s.verb)
	}
	numeric := strings.IndexByte("dgxoef", s.verb) >= 0
	switch {
	case s.index == 0:
		r.Throw("IllegalFormatException", "Illegal format argument index = 0")
	case s.precision != absent && strings.IndexByte("cdxo%n", s.verb) >= 0:
		r.Throw("IllegalFormatPrecisionException", "%s", strconv.Itoa(s.precision))
	case s.width == absent && (s.has('-') || s.has('0') && numeric):
		r.Throw("MissingFormatWidthException", "%.100s", s.source)
	case numeric && (s.has('+') && s.has(' ') || s.has('-') && s.has('0')):
		r.Throw("IllegalFormatFlagsException", "Flags = '%s'", s.among(flagOrder))
	}
	s.refuseFlags(r, refused)
}

// among returns those of flags that s has.
func (s *spec) among(flags string) (found string) {
	for i := 0; i < len(flags) && s.flags != ""; i++ {
		if s.has(flags[i]) {
			found += flags[i : i+1]
		}
	}
	return found
}

func (s *spec) refuseFlags(r *builtin.Run, flags string) {
	if found := s.among(flags); found != "" {
		r.Throw("FormatFlagsConversionMismatchException", "Conversion = %c, Flags = %s", s.verb, found)
	}
}

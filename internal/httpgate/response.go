package httpgate

import (
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Response is what came back, with the credentials blanked out.
type Response struct {
	Status int
	Header http.Header
	Body   string // its bytes

	charset string
	secrets *strings.Replacer
}

func newResponse(got *http.Response, body []byte, secrets *strings.Replacer) *Response {
	_, parameters, _ := mime.ParseMediaType(got.Header.Get("Content-Type"))
	got.Header.Del("Set-Cookie") // a session is as good as the credential that opened it
	for name, values := range got.Header {
		got.Header[name] = []string{secrets.Replace(strings.Join(values, ", "))}
	}
	return &Response{Status: got.StatusCode, Header: got.Header, Body: secrets.Replace(string(body)), charset: parameters["charset"], secrets: secrets}
}

// Text reads the body in the charset that its type declares. Secrets are blanked out on both sides
// of that, since a wrong charset would turn one into other characters that a script could turn back.
func (r *Response) Text() string {
	charset, err := htmlindex.Get(r.charset)
	if err != nil {
		return r.Body
	}
	text, _, _ := transform.String(unicode.BOMOverride(charset.NewDecoder()), r.Body) // a decoder replaces what it cannot read
	return r.secrets.Replace(text)
}

// RetryAfter returns how long a response asks its client to wait, or 0.
func RetryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(text); err == nil {
		return max(time.Until(date).Round(time.Second), 0)
	}
	return 0
}

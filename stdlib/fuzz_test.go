package stdlib_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
)

// fuzzScript runs a script on any text. It may hit a limit, but must otherwise end well and satisfy check.
func fuzzScript(f *testing.F, script string, seeds []string, check func(t *testing.T, text, output string)) {
	program, err := autolang.Compile(script, nil, autolang.WithInput("text", ""), autolang.WithLimits(autolang.Limits{Ops: 2_000_000}))
	require.NoError(f, err)
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		result, err := program.Run(t.Context(), autolang.WithInput("text", text))
		if errors.Is(err, autolang.ErrOpLimit) || errors.Is(err, autolang.ErrMemoryLimit) {
			return
		}
		require.NoError(t, err)
		check(t, text, result.Output)
	})
}

func printsValidText(t *testing.T, _, output string) {
	require.True(t, utf8.ValidString(output), "%q", output)
}

func FuzzFormat(f *testing.F) {
	fuzzScript(f, `
		for (x in listOf(-12, 0.995, 1e300, "é", 'c', null, BigDecimal("-9.5"))) {
			try { println(text.format(x, x)) } catch (e: IllegalArgumentException) {} catch (e: UnsupportedOperationException) {}
			try { println(DecimalFormat(text).format(x ?: 0)) } catch (e: IllegalArgumentException) {} catch (e: UnsupportedOperationException) {}
		}`,
		[]string{"%,(012.2f", "%2$-8s%<S%n", "%#x %.0e %g", "%", "%é", "%2000000000d", "'#'#,##0.0#%;(0)"}, printsValidText)
}

func FuzzRegex(f *testing.F) {
	fuzzScript(f, `
		val regex = try { Regex(text) } catch (e: PatternSyntaxException) { null }
		val sample = "ab é1\r\n" + text.take(20) + "\n"
		if (regex != null) {
			for (match in regex.findAll(sample)) {
				for (group in match.groups) check(group == null || sample.substring(group.range) == group.value)
			}
			check(regex.replace(sample, "$0") == sample)
			check(regex.matches(sample) == (regex.matchEntire(sample) != null))
			println(regex.split(sample))
		}`,
		[]string{`^(?<a>\w+)\b|(x)?$`, `(?imx) [^\s\p{L}a-f[0-9]]{1,3}? $`, `\Q.\E\u00e9\x{41}\07\R`, `(?=(a))\1(?<!b+)[\w&&[^c]]*+\G`, `([ab]{1000}){1000}`, `$()\s*`}, printsValidText)
}

func FuzzDatePattern(f *testing.F) {
	fuzzScript(f, `
		try {
			val formatter = DateTimeFormatter.ofPattern(text)
			val written = formatter.format(ZonedDateTime.parse("2024-02-29T13:05:09.5+05:30"))
			println(written)
			println(LocalDateTime.parse(written, formatter))
		} catch (e: IllegalArgumentException) {} catch (e: DateTimeException) {}
		try { println(ZonedDateTime.parse(text)) } catch (e: DateTimeParseException) {}
		try { println(Duration.parse(text)) } catch (e: DateTimeParseException) {}`,
		[]string{"EEE, d MMMM yy 'at' h:mm[:ss.SSS] a XXX", "yyyyDDDHH]['", "2024-03-10T01:00Z[UTC]", "-P1DT2H0.5S"}, printsValidText)
}

func FuzzJSON(f *testing.F) {
	fuzzScript(f, `
		try {
			val tree = Json.parse(text)
			check(Json.parse(tree.stringify(2)) == tree)
			print(tree)
		} catch (e: JsonException) {}`,
		[]string{`{"a": [1, -0.50e3, 9223372036854775808], "\ud83d\n": null}`, `[1,]`, `"\`, `01`, "\uFEFF[true]\r\n"},
		func(t *testing.T, text, output string) {
			if len(text) <= 1000 { // longer text can pass our limits
				require.Equal(t, json.Valid([]byte(strings.TrimPrefix(text, "\uFEFF"))), json.Valid([]byte(output)))
			}
		})
}

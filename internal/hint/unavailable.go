package hint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/diag"
)

// Unavailable explains a name or a dotted path that does not exist here. granted is [Granted]'s text.
func Unavailable(d *diag.Diagnostic, path, granted string) {
	for _, part := range slices.Backward(strings.Split(path, ".")) {
		d.Hint = cmp.Or(d.Hint, Replacement(part))
	}
	switch {
	case path == "System.err":
		d.Hint = "write println(…)"
	case d.Hint == "":
		d.Hint = granted
	}
}

// Granted says what a script can reach, given the names of its libraries.
func Granted(libraries []string) string {
	if len(libraries) == 0 {
		return "no libraries are granted here, so a script can only compute and print"
	}
	quoted := make([]string, len(libraries))
	for i, name := range libraries {
		quoted[i] = strconv.Quote(name)
	}
	return "a script can reach only what it imports with @import: " + List(quoted)
}

// IsOutsidePackage reports whether a package or class gives access to files, the network, threads or the JVM.
func IsOutsidePackage(path string) bool {
	if path == "java.net" || isUnder(path, "java.net.*", "java.net.URI", "java.net.URISyntaxException", "java.net.URLEncoder", "java.net.URLDecoder",
		"java.nio.charset", "javax.crypto", "kotlin.io.encoding", "kotlin.reflect.KProperty", "kotlin.reflect.KClass") {
		return false
	}
	return isUnder(path,
		"java.io", "java.nio", "java.net", "java.sql", "java.awt", "java.util.concurrent", "java.util.Scanner", "java.lang.reflect",
		"java.lang.Thread", "java.lang.Runtime", "java.lang.Process", "javax", "kotlinx", "kotlin.io", "kotlin.concurrent",
		"kotlin.reflect", "kotlin.coroutines", "kotlin.system.exitProcess",
	)
}

func isUnder(path string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return path == prefix || strings.HasPrefix(path, prefix+".") })
}

// IsOutsideName is IsOutsidePackage for a bare name, of Kotlin or of another language.
func IsOutsideName(name string) bool {
	switch name {
	case "File", "Files", "Path", "Paths", "FileReader", "FileWriter", "BufferedReader", "Scanner", "URL", "Socket", "HttpClient",
		"Thread", "thread", "Runtime", "ProcessBuilder", "Process", "Class", "System", "exitProcess", "readLine", "readln", "readlnOrNull",
		"runBlocking", "launch", "async", "delay", "GlobalScope", "os", "sys", "subprocess", "requests", "open", "input", "eval", "exec",
		"fetch", "process", "fs", "window", "document", "setTimeout", "getenv", "exit":
		return true
	}
	return false
}

// Replacement says what to use for a part of Kotlin or Java that is left out, or returns "".
func Replacement(name string) string {
	switch name {
	case "SimpleDateFormat", "Calendar", "GregorianCalendar":
		return "use LocalDate, LocalDateTime and DateTimeFormatter"
	case "TimeZone":
		return "use ZoneId"
	case "Pattern", "Matcher":
		return "use Regex"
	case "UInt", "ULong", "UByte", "UShort", "toUInt", "toULong":
		return "use Long"
	case "Random":
		return "use kotlin.random.Random, which gives other numbers for the same seed"
	case "Thread", "thread", "concurrent", "Executors", "CompletableFuture":
		return "there are no threads: items.parallelMap { } overlaps host calls, and delay(ms) waits"
	case "coroutines", "runBlocking", "coroutineScope", "supervisorScope", "withContext", "launch", "async", "awaitAll", "GlobalScope",
		"CoroutineScope", "Dispatchers", "Deferred":
		return "there are no coroutines, and no import is needed: call functions directly, delay(ms) waits, and items.parallelMap { } overlaps host calls"
	case "exitProcess", "exit":
		return "end the script with return, or fail it with error(message)"
	case "StackOverflowError", "OutOfMemoryError":
		return "passing a limit ends the run, and cannot be caught"
	case "Vector":
		return "use a MutableList"
	case "StringTokenizer":
		return "use split"
	case "setTimeout", "sleep":
		return "write delay(ms)"
	case "serialization", "Serializable", "JsonElement", "JsonObject", "JsonArray", "JsonPrimitive", "JSONObject", "JSONArray",
		"buildJsonObject", "jackson", "gson", "Gson", "ObjectMapper":
		return `Json is built in, with no import or annotation: Json.parse(text)["key"], json.decode<MyClass>() and value.toJson()`
	case "AtomicInteger", "AtomicLong", "AtomicBoolean", "AtomicReference":
		return "use a var, as there are no threads"
	case "ConcurrentHashMap":
		return "use a MutableMap, as there are no threads"
	case "IntStream", "LongStream":
		return "use a range, as in (0 until n).map { }"
	case "Collectors", "Stream", "stream":
		return "use map, filter, groupBy and toList on the list itself, with no stream"
	case "Optional":
		return "use a nullable type: T? for Optional<T>, ?.let { } for map, and ?: for orElse"
	case "Currency":
		return `write the code or symbol as text, as in "%,.2f %s".format(amount, code)`
	case "BitSet":
		return "use a BooleanArray, or a MutableSet<Int>"
	}
	return ""
}

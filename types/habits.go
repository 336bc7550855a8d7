package types

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file knows what models bring from other languages, and what to write instead.

// isOutside reports whether a package or class is a way out of the script.
func isOutside(path string) bool {
	for _, prefix := range [...]string{
		"java.io", "java.nio", "java.net", "java.sql", "java.awt", "java.util.concurrent", "java.util.Scanner", "java.lang.reflect",
		"java.lang.Thread", "java.lang.Runtime", "java.lang.Process", "javax", "kotlinx", "kotlin.io", "kotlin.concurrent",
		"kotlin.reflect", "kotlin.coroutines", "kotlin.system.exitProcess",
	} {
		if path == prefix || strings.HasPrefix(path, prefix+".") {
			return true
		}
	}
	return false
}

// reachesOutside reports whether a bare name, here or in another language, leads out of the script.
func reachesOutside(name string) bool {
	switch name {
	case "File", "Files", "Path", "Paths", "FileReader", "FileWriter", "BufferedReader", "Scanner", "URL", "URI", "Socket", "HttpClient",
		"Thread", "thread", "Runtime", "ProcessBuilder", "Process", "Class", "System", "exitProcess", "readLine", "readln", "readlnOrNull",
		"runBlocking", "launch", "async", "delay", "GlobalScope", "os", "sys", "subprocess", "requests", "open", "input", "eval", "exec",
		"fetch", "process", "fs", "window", "document", "setTimeout", "getenv", "exit":
		return true
	}
	return false
}

func (c *checker) grantedHint() string {
	if c.granted == nil {
		return ""
	}
	names := slices.Clone(c.granted.Names())
	if len(names) == 0 {
		return "no libraries are granted here, so a script can only compute and print"
	}
	for i, name := range names {
		names[i] = strconv.Quote(name)
	}
	return "a script can reach only what it imports with @import: " + listSome(names)
}

// absentHint says what to use for a part of Kotlin or Java that is left out.
func absentHint(name string) string {
	switch name {
	case "SimpleDateFormat", "Calendar":
		return "use LocalDate, LocalDateTime and DateTimeFormatter"
	case "Pattern", "Matcher":
		return "use Regex"
	case "UInt", "ULong", "UByte", "UShort", "toUInt", "toULong":
		return "use Long"
	case "Random":
		return "use kotlin.random.Random, which gives other numbers for the same seed"
	case "Collectors":
		return "use map, filter, groupBy and toList on the list itself, with no stream"
	case "Optional":
		return "use a nullable type"
	case "Delegates":
		return "write a setter"
	case "BitSet":
		return "use BooleanArray"
	}
	return ""
}

// foreignName returns Kotlin's word for a constant or type of another language.
func foreignName(name string) string {
	switch name {
	case "None", "nil", "undefined", "NULL", "Null":
		return "null"
	case "True", "TRUE":
		return "true"
	case "False", "FALSE":
		return "false"
	case "self":
		return "this"
	case "JSON":
		return "Json"
	case "math":
		return "Math"
	}
	return ""
}

func foreignType(name string) string {
	switch name {
	case "int", "Integer":
		return "Int"
	case "str", "string":
		return "String"
	case "float", "double", "number":
		return "Double"
	case "bool", "boolean":
		return "Boolean"
	case "void", "None":
		return "Unit"
	case "Object", "any", "object":
		return "Any"
	case "dict", "Dict", "Record":
		return "Map"
	}
	return ""
}

// foreignFunction returns what to write for a built-in function of another language. %s is its argument.
func foreignFunction(name string) string {
	switch name {
	case "len":
		return "%s.size"
	case "str":
		return "%s.toString()"
	case "int", "parseInt":
		return "%s.toInt()"
	case "float", "parseFloat":
		return "%s.toDouble()"
	case "range":
		return "0 until %s"
	case "enumerate":
		return "%s.withIndex()"
	case "list":
		return "%s.toList()"
	case "set":
		return "%s.toSet()"
	case "sorted", "sum", "reversed", "any", "all":
		return "%s." + name + "()"
	case "puts", "printf", "echo", "alert":
		return "println(%s)"
	case "isinstance", "typeof":
		return "%s is Type"
	}
	return ""
}

// foreignMember returns Kotlin's names for a member of another language's strings, lists or maps, the likeliest first.
func foreignMember(name string) []string {
	const pairs = " push:add append:add length:size lenght:length,size size:length len:size count:size includes:contains has:containsKey,contains" +
		" join:joinToString some:any every:all upper:uppercase lower:lowercase strip:trim lstrip:trimStart rstrip:trimEnd" +
		" items:entries extend:addAll concat:plus shift:removeFirst unshift:addFirst pop:removeLast findIndex:indexOfFirst" +
		" delete:remove toFixed:format slice:substring splice:subList flat:flatten entrySet:entries keySet:keys isdigit:isDigit" +
		" stream:asSequence collect:toList equalsIgnoreCase:equals getMessage:message toLocaleString:toString at:get "
	_, rest, found := strings.Cut(pairs, fmt.Sprintf(" %s:", name))
	if !found {
		return nil
	}
	kotlin, _, _ := strings.Cut(rest, " ")
	return strings.Split(kotlin, ",")
}

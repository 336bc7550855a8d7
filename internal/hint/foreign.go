package hint

// This file lists the names that models bring from other languages, and Kotlin's for them.

// foreignName returns Kotlin's word for a constant or object of another language.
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

// foreignType returns Kotlin's name for a type of another language.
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

// IsForeignFunction reports whether name is a built-in function of another language.
func IsForeignFunction(name string) bool { return foreignFunction(name) != "" }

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

// foreignMembers has Kotlin's names for the members of other languages' strings, lists and maps, the likeliest first.
var foreignMembers = [...]struct{ foreign, kotlin string }{
	{"append", "add"},
	{"at", "get"},
	{"collect", "toList"},
	{"concat", "plus"},
	{"count", "size"},
	{"delete", "remove"},
	{"entrySet", "entries"},
	{"equalsIgnoreCase", "equals"},
	{"every", "all"},
	{"extend", "addAll"},
	{"findIndex", "indexOfFirst"},
	{"flat", "flatten"},
	{"getMessage", "message"},
	{"has", "containsKey"},
	{"has", "contains"},
	{"includes", "contains"},
	{"isdigit", "isDigit"},
	{"items", "entries"},
	{"join", "joinToString"},
	{"keySet", "keys"},
	{"len", "size"},
	{"lenght", "length"},
	{"lenght", "size"},
	{"length", "size"},
	{"lower", "lowercase"},
	{"lstrip", "trimStart"},
	{"pop", "removeLast"},
	{"push", "add"},
	{"rstrip", "trimEnd"},
	{"shift", "removeFirst"},
	{"size", "length"},
	{"slice", "substring"},
	{"some", "any"},
	{"splice", "subList"},
	{"strip", "trim"},
	{"toLocaleString", "toString"},
	{"unshift", "addFirst"},
	{"upper", "uppercase"},
}

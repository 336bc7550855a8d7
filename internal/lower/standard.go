package lower

import "github.com/autolang/autolang/internal/value"

// This file lists the classes of the standard library that the VM represents in a special way.

// standardKinds returns the representations whose values all belong to a class of the standard library.
func standardKinds(name string) uint16 {
	switch name {
	case "Unit":
		return 1 << value.Unit
	case "Boolean":
		return 1 << value.Bool
	case "Int", "Long":
		return 1 << value.Int
	case "Double":
		return 1 << value.Float
	case "Number":
		return 1<<value.Int | 1<<value.Float
	case "Char":
		return 1 << value.Char
	case "String":
		return 1 << value.String
	case "Comparable":
		return 1<<value.Bool | 1<<value.Int | 1<<value.Float | 1<<value.Char | 1<<value.String
	case "Iterable", "Collection", "MutableCollection":
		return 1<<value.List | 1<<value.Set
	case "List":
		return 1 << value.List
	case "Set":
		return 1 << value.Set
	case "Map":
		return 1 << value.Map
	}
	return 0
}

// isCollection reports whether an external class that extends c is represented as c is.
func isCollection(c *value.Class) bool {
	return c.Standard && (c.Name == "List" || c.Name == "Set" || c.Name == "Map")
}

// standardShape returns how the VM prints and compares the instances of a class.
func standardShape(name string, otherwise value.Shape) value.Shape {
	switch name {
	case "Enum":
		return value.Enum
	case "Throwable":
		return value.Throwable
	case "Pair", "Triple":
		return value.Tuple
	case "MapEntry":
		return value.MapEntry
	case "Progression":
		return value.Range
	}
	return otherwise
}

// javaPackage returns the prefix that an exception prints with on the JVM.
func javaPackage(exception string) string {
	switch exception {
	case "NoSuchElementException", "ConcurrentModificationException", "EmptyStackException":
		return "java.util."
	case "PatternSyntaxException":
		return "java.util.regex."
	case "UnsupportedTemporalTypeException":
		return "java.time.temporal."
	case "URISyntaxException":
		return "java.net."
	case "NoSuchAlgorithmException":
		return "java.security."
	case "ZoneRulesException":
		return "java.time.zone."
	case "DateTimeException":
		return "java.time."
	case "DateTimeParseException":
		return "java.time.format."
	case "UninitializedPropertyAccessException", "NoWhenBranchMatchedException", "NotImplementedError":
		return "kotlin."
	case "HostException", "JsonException":
		return ""
	}
	return "java.lang."
}

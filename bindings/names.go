package bindings

import "github.com/autolang/autolang/internal/gonames"

// Names gives a library that is derived from Go the parameter names and the comments of its source. The command
// autolang-names writes the call, and the format of table is its own. A [Doc] wins over it.
func Names(table string) Option {
	indexed := gonames.NewTable(table)
	return func(s *settings) { s.names = append(s.names, indexed) }
}

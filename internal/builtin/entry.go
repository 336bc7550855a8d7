package builtin

// Name returns what an entry declares and whether that is a type. It reads only the first words,
// so that the whole library can be indexed without parsing it.
func (e *Entry) Name() (name string, isType bool) {
	text, depth, declares := e.Text, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '<' || c == '(' && (depth > 0 || text[i-1] == ' '):
			depth++
		case c == '>' && text[i-1] != '-' || c == ')':
			depth--
		case depth > 0:
		case c == '(' || c == ':' || c == '=':
			return name, false
		case c == '_' || c|' ' >= 'a' && c|' ' <= 'z':
			start := i
			for i+1 < len(text) && text[i+1] > '/' && (text[i+1] <= '9' || text[i+1] == '_' || text[i+1]|' ' >= 'a' && text[i+1]|' ' <= 'z') {
				i++
			}
			if name = text[start : i+1]; declares {
				return name, true
			}
			declares = name == "class" || name == "interface" || name == "typealias" || name == "object"
		}
	}
	return name, false
}

package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"go.yaml.in/yaml/v3"
)

const maxYAMLDepth = 1000

// jsonWriter writes a YAML tree as JSON. Decoding it into Go's values would turn dates into times and round long numbers.
type jsonWriter struct {
	text []byte
	// room is what aliases may still add: the bytes written, and the keys that are looked at in merges.
	room int
}

func yamlToJSON(text []byte) ([]byte, error) {
	const leastRoom, growth = 1 << 20, 20
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it is not an object in JSON or YAML")
	}
	w := &jsonWriter{room: min(leastRoom+growth*len(text), maxDocument)}
	err := w.write(root.Content[0], 0)
	return w.text, err
}

func (w *jsonWriter) enter(n *yaml.Node, depth int) (*yaml.Node, error) {
	const nodeCost = 4
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	w.room -= nodeCost + len(n.Value)
	switch {
	case w.room < 0:
		return nil, errors.New("its aliases expand to far more than its own size")
	case depth > maxYAMLDepth:
		return nil, fmt.Errorf("line %d holds itself through an alias, or nests over %d deep", n.Line, maxYAMLDepth)
	}
	return n, nil
}

func (w *jsonWriter) write(n *yaml.Node, depth int) error {
	n, err := w.enter(n, depth)
	if err != nil {
		return err
	}
	switch n.Kind {
	case yaml.MappingNode:
		w.text = append(w.text, '{')
		err = w.writeMembers(n, map[string]bool{}, depth)
		w.text = append(w.text, '}')
	case yaml.SequenceNode:
		w.text = append(w.text, '[')
		for i := 0; i < len(n.Content) && err == nil; i++ {
			if i > 0 {
				w.text = append(w.text, ',')
			}
			err = w.write(n.Content[i], depth+1)
		}
		w.text = append(w.text, ']')
	default:
		w.writeScalar(n)
	}
	return err
}

// writeMembers writes those of a mapping's keys that are not written yet, and then those that it merges with <<.
func (w *jsonWriter) writeMembers(mapping *yaml.Node, written map[string]bool, depth int) error {
	var merged []*yaml.Node
	own := map[string]bool{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, err := w.enter(mapping.Content[i], depth)
		switch {
		case err != nil:
			return err
		case key.Kind != yaml.ScalarNode:
			return fmt.Errorf("line %d has a key that is not text; quote a value that has braces", key.Line)
		case key.ShortTag() == "!!merge":
			merged = append(merged, mapping.Content[i+1])
			continue
		case own[key.Value]:
			return fmt.Errorf("line %d repeats the key %.100q", key.Line, key.Value)
		}
		own[key.Value] = true
		if written[key.Value] {
			continue
		}
		if len(written) > 0 {
			w.text = append(w.text, ',')
		}
		written[key.Value] = true
		w.writeString(key.Value)
		w.text = append(w.text, ':')
		if err := w.write(mapping.Content[i+1], depth+1); err != nil {
			return err
		}
	}
	return w.writeMerged(merged, written, depth+1)
}

func (w *jsonWriter) writeMerged(sources []*yaml.Node, written map[string]bool, depth int) error {
	for _, source := range sources {
		source, err := w.enter(source, depth)
		switch {
		case err != nil:
		case source.Kind == yaml.MappingNode:
			err = w.writeMembers(source, written, depth)
		case source.Kind == yaml.SequenceNode:
			err = w.writeMerged(source.Content, written, depth+1)
		default:
			err = fmt.Errorf("line %d merges something that is not a mapping", source.Line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *jsonWriter) writeScalar(n *yaml.Node) {
	switch n.ShortTag() {
	case "!!null":
		w.text = append(w.text, "null"...)
		return
	case "!!bool":
		if truth, err := strconv.ParseBool(n.Value); err == nil {
			w.text = strconv.AppendBool(w.text, truth)
			return
		}
	case "!!int", "!!float":
		if number, err := jsonNumber(n); err == nil {
			w.text = append(w.text, number...)
			return
		}
	}
	w.writeString(n.Value)
}

// jsonNumber keeps the digits of a number that JSON can spell as it is. It fails for .inf and .nan.
func jsonNumber(n *yaml.Node) ([]byte, error) {
	if number, err := json.Marshal(json.Number(n.Value)); err == nil {
		return number, nil
	}
	var number any
	if err := n.Decode(&number); err != nil {
		return nil, err
	}
	return json.Marshal(number)
}

func (w *jsonWriter) writeString(text string) {
	quoted, _ := json.Marshal(text) // any string can be encoded
	w.text = append(w.text, quoted...)
}

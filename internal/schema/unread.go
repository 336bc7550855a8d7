package schema

import (
	"bytes"
	"encoding/json"
)

// unread is valid JSON that is decoded when a reference leads to it. Most of a large
// OpenAPI document is examples, and schemas that no operation uses.
type unread struct {
	text    []byte
	members node // of an object, each an *unread
	value   any
}

// UnmarshalJSON keeps text without a copy, which is safe because json.Unmarshal passes a part of its own input.
func (u *unread) UnmarshalJSON(text []byte) error {
	u.text = text
	return nil
}

// opened returns a value from which the next step of a pointer can be taken.
func (u *unread) opened(depth int) any {
	const deepest = 2 // as in #/components/schemas/Pet. Each level scans the text again.
	if depth > deepest || u.text[0] != '{' {
		return u.decoded()
	}
	if u.members == nil {
		var members map[string]*unread
		_ = json.Unmarshal(u.text, &members) // it is a valid object
		u.setMembers(members)
	}
	return u.members
}

func (u *unread) setMembers(members map[string]*unread) {
	u.members = make(node, len(members))
	for key, member := range members {
		if member != nil {
			u.members[key] = member
		}
	}
}

func (u *unread) decoded() any {
	if u.value == nil {
		decoder := json.NewDecoder(bytes.NewReader(u.text))
		decoder.UseNumber()
		_ = decoder.Decode(&u.value) // it is valid
	}
	return u.value
}

package value

import "slices"

// Properties returns what a host can read of an instance: the visible fields, and then the abstract properties.
// The Slot of each is for [Class.Property].
func (c *Class) Properties() (visible []Field) {
	for slot := 0; ; slot++ {
		property, exists := c.Property(slot)
		if !exists {
			return visible
		}
		isRepeat := slot >= len(c.Fields) && slices.ContainsFunc(visible, func(f Field) bool { return f.Name == property.Name })
		if !property.Hidden && property.Type != nil && !isRepeat {
			visible = append(visible, property)
		}
	}
}

// Property returns a field, or for a slot past those, an abstract property of c or of an ancestor.
func (c *Class) Property(slot int) (property Field, exists bool) {
	if slot < len(c.Fields) {
		property = c.Fields[slot]
		property.Slot = slot
		for _, super := range c.Supers { // a type that is inferred is known only to the class that declares it
			if property.Type == nil && slot < len(super.Fields) {
				property.Type = super.Fields[slot].Type
			}
		}
		return property, true
	}
	at := slot - len(c.Fields)
	for _, owner := range append([]*Class{c}, c.Supers...) {
		if at < len(owner.Abstract) {
			property = owner.Abstract[at]
			property.Slot = slot
			return property, true
		}
		at -= len(owner.Abstract)
	}
	return property, false
}

package builtin

// Flow says where the data that a built-in is given can go, for the analysis of labels.
// "Places" are arguments of which only a number or a size is read, such as an index.
type Flow uint8

// The flows. A built-in may throw as what it reads decides.
const (
	// Mixes is for one that declares nothing. All that it can reach may be called, and may end up in its result or in any collection.
	Mixes Flow = iota
	// Reads changes nothing. Its result depends on all that its arguments hold, and shares only the parts that its type leaves open.
	Reads
	ReadsSafely    // Reads, and never throws
	ReadsClock     // has no arguments, and another result each time
	Draws          // Reads, and moves on the state of random generators
	Prints         // shows its arguments
	Waits          // lets other strands run, and never throws
	Makes          // returns something new and empty, and never throws
	MakesSorted    // Makes, if its argument is null; given a comparator, Mixes
	Fills          // returns a new list, with as many as its first argument of its second
	Orders         // orders two values by its first argument, a comparator or null
	Calls          // returns what its first argument, a function, does
	Iterates       // returns the iterator of its first argument
	MapsInParallel // parallelMap
	MakesGenerator
	Resumes
	Suspends

	// The rest work on their first argument, which is a collection, a StringBuilder or the like.

	Counts   // reads only its size and order
	Shares   // returns it, or a view of a part of it
	Gets     // returns an element, or a key, at some places
	Takes    // Gets, and removes or moves elements by those places
	Sets     // replaces the element at some places by its last argument, and returns the old one
	Adds     // adds its last argument, at any places
	AddsAll  // adds the elements of its last argument
	Copies   // returns a new collection of its elements
	Changes  // changes its order, or the text that it is, by all that the other arguments hold; it returns that or Unit
	Searches // changes it by all that any argument holds, and may call a comparator

	HasKey      // looks up its second argument
	GetsValue   // returns the value of that key, or a later argument
	TakesValue  // GetsValue, and removes the key
	Puts        // gives that key its third argument, and returns the old value
	PutsAll     // puts the entries of a map
	CopiesPairs // returns a new map of its elements, which are pairs
	Groups      // adds its third argument to the list that the key has
	SetsEntry   // sets the value of an entry

	ViewsKeys
	ViewsValues
	ViewsEntries
	ViewsOwner // returns the map that it is a view of
	GetsEntry  // returns the entry at some places
)

// ChangesNothing reports whether a built-in with this flow leaves every collection as it is.
// GetsValue may not, as getValue calls the lambda of withDefault.
func (f Flow) ChangesNothing() bool {
	switch f {
	case Reads, ReadsSafely, ReadsClock, Draws, Prints, Makes, Fills, Counts, Shares, Gets, Copies,
		HasKey, CopiesPairs, ViewsKeys, ViewsValues, ViewsEntries, ViewsOwner, GetsEntry:
		return true
	}
	return false
}

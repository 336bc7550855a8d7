package value

// NativeData is a value that Go implements, such as a Regex. Package builtin has the
// optional interfaces by which one prints, compares and hashes.
type NativeData interface {
	// TypeName returns the name of the value's external class.
	TypeName() string
	// Size returns the bytes that it holds, apart from script values. It must take constant time.
	Size() int
}

// Holder is native data that keeps script values alive.
type Holder interface{ Held() []Value }

// Wrapper is native data that equals the value inside it, and hashes as that does. A Json is one.
type Wrapper interface {
	NativeData
	Unwrap() Value
}

// Unwrapped returns what is inside a [Wrapper], and any other value as it is.
func (v Value) Unwrapped() Value {
	if v.Kind() == Native {
		if w, ok := v.Native().(Wrapper); ok {
			return w.Unwrap()
		}
	}
	return v
}

// Comparer is native data that is Comparable. It is given only data with its own TypeName.
type Comparer interface{ CompareTo(other NativeData) int }

// box is what a native value points to.
type box struct {
	data  NativeData
	epoch uint32 // of the last HeapWalk that counted it
}

// Native returns the data given to [OfNative].
func (v Value) Native() NativeData { return v.box().data }

// As returns the data of a native value of Go type T.
func As[T NativeData](v Value) T {
	data, ok := v.Native().(T)
	if !ok {
		panic(WrongKind{Want: Native})
	}
	return data
}

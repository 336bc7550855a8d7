package client

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// Go's types do not say which members are a client's credentials, transport and settings. This file
// tells them by their names and shapes, and leaves a member out when in doubt, as the host can expose it.

var (
	errSetting    = errors.New("it is not a service, and a client's credentials, transport and settings never cross")
	errAccessor   = errors.New("it seems to read or change the client's credentials, transport or settings")
	errLifecycle  = errors.New("it manages the client itself")
	errRawRequest = errors.New("it can send any request")
)

// wordSet holds words in lower case, and matches their plurals too.
type wordSet []string

func (s wordSet) has(word string) bool {
	return slices.Contains(s, word) || slices.Contains(s, strings.TrimSuffix(word, "s"))
}

var (
	credentialWords = wordSet(strings.Fields(`auth authentication authenticator authorization authorizer bearer certificate cookie cred credential
		dsn jwt key oauth passphrase password secret signer token`))
	settingWords = wordSet(strings.Fields(`backend backoff cfg client conf config configuration conn connection debug endpoint header host http
		limiter logger middleware option opt pool proxy retries retry setting timeout tls transport uri url useragent`))
	// fillerWords go with those of a credential in the name of its accessor.
	fillerWords = wordSet(strings.Fields(`access api basic current fetch get refresh retrieve set source use with`))
	setterVerbs = wordSet(strings.Fields(`configure disable enable set use with`))
	// serviceSuffixes end the name of a type that is a service whatever it is about, as AuthService is.
	serviceSuffixes = wordSet(strings.Fields(`api client resource service`))

	lifecycleMethods  = strings.Fields(`Clone Close Error Format GoString LogValue MarshalJSON MarshalText Shutdown String UnmarshalJSON UnmarshalText`)
	rawRequestMethods = strings.Fields(`DoRequest NewRequest RawRequest RoundTrip`)
	// These are raw requests if they take Go's any, for a body or an answer of every type.
	untypedRequestMethods = strings.Fields(`Call Do Execute Invoke Patch Post Request`)

	// plumbingPackages, and those below them, declare nothing that is a service.
	plumbingPackages = strings.Fields(`bufio bytes container context crypto database io log net os reflect regexp runtime strings sync syscall time
		golang.org/x/oauth2 golang.org/x/time`)
	// secretPackages declare nothing that is data.
	secretPackages = strings.Fields(`crypto/ecdsa crypto/ed25519 crypto/rsa crypto/tls golang.org/x/oauth2 net/http`)
)

func isPrivateWord(word string) bool { return credentialWords.has(word) || settingWords.has(word) }

// words splits a Go name into words in lower case: APIKey into api and key. UserAgent is one, as an agent alone is no setting.
func words(name string) (all []string) {
	letters, start := []rune(strings.ReplaceAll(name, "UserAgent", "Useragent")), 0
	for i := 1; i < len(letters); i++ {
		startsLowerWord := i+1 < len(letters) && unicode.IsLower(letters[i+1]) && string(letters[i+1:]) != "s"
		if unicode.IsUpper(letters[i]) && (!unicode.IsUpper(letters[i-1]) || startsLowerWord) {
			all, start = append(all, strings.ToLower(string(letters[start:i]))), i
		}
	}
	return append(all, strings.ToLower(string(letters[start:])))
}

func isFrom(t reflect.Type, packages []string) bool {
	path := pointee(t).PkgPath()
	return path != "" && slices.ContainsFunc(packages, func(root string) bool {
		rest, isBelow := strings.CutPrefix(path, root)
		return isBelow && (rest == "" || rest[0] == '/')
	})
}

func hasMethods(t reflect.Type, names ...string) bool {
	if t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface {
		t = reflect.PointerTo(t)
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		_, found := t.MethodByName(name)
		return !found
	})
}

// isPlumbing reports whether t is what a client works through: a connection, a source of tokens, a lock or the like.
func isPlumbing(t reflect.Type) bool {
	if isFrom(t, plumbingPackages) {
		return true
	}
	return hasMethods(t, "RoundTrip") || hasMethods(t, "Invoke", "NewStream") || hasMethods(t, "Exec", "QueryRow") ||
		hasMethods(t, "ExecContext", "QueryRowContext") || hasMethods(t, "Debug", "Warn") || hasMethods(t, "Debugf", "Warnf")
}

// holdsTransport reports whether t is a struct that can make HTTP requests of its own.
func holdsTransport(t reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if held := pointee(t.Field(i).Type); held.PkgPath() == "net/http" && (held.Name() == "Client" || held.Name() == "RoundTripper") {
			return true
		}
	}
	return false
}

// isPrivateField reports whether a field of a client, or one that it is promoted from, is anything but a service.
func isPrivateField(of reflect.Type, field reflect.StructField) bool {
	if len(field.Index) > 1 && isPrivateField(of, of.FieldByIndex(field.Index[:len(field.Index)-1])) {
		return true
	}
	t := pointee(field.Type)
	typeName, _, _ := strings.Cut(t.Name(), "[")
	typeWords, fieldWords := words(typeName), words(field.Name)
	switch {
	case isPlumbing(field.Type), slices.Contains(fieldWords, "http"), field.Name == "Client" && !field.Anonymous:
		return true
	case serviceSuffixes.has(typeWords[len(typeWords)-1]):
		return false
	}
	return slices.ContainsFunc(typeWords, isPrivateWord) || slices.ContainsFunc(fieldWords, isPrivateWord) || !field.Anonymous && hasJSONTag(t)
}

// whyPrivate returns the reason to keep a method from scripts, or nil.
func whyPrivate(m *method, s signature, c conventions) error {
	switch {
	case isPromotedFromPrivate(m, pointee(m.service.declared)):
		return errAccessor
	case slices.Contains(lifecycleMethods, m.goName) && (len(s.params) == 0 || strings.HasPrefix(m.goName, "Unmarshal")):
		return errLifecycle
	case isRawRequest(m, s):
		return errRawRequest
	case !s.dropsResponse && isAccessor(words(m.goName), s, c):
		return errAccessor
	}
	return nil
}

// isPromotedFromPrivate reports whether a method comes from an embedded field that is not a service, such as an *sql.DB.
func isPromotedFromPrivate(m *method, owner reflect.Type) bool {
	if owner.Kind() != reflect.Struct {
		return false
	}
	return slices.ContainsFunc(m.service.embedded(), func(field reflect.StructField) bool {
		return hasMethods(field.Type, m.goName) && isPrivateField(owner, field) && boundMethodType(field.Type, m.goName) == m.fn.Type()
	})
}

// boundMethodType returns the type, without a receiver, of a method that t or a pointer to it has.
func boundMethodType(t reflect.Type, name string) reflect.Type {
	if t.Kind() == reflect.Interface {
		method, _ := t.MethodByName(name)
		return method.Type
	}
	return reflect.Zero(reflect.PointerTo(pointee(t))).MethodByName(name).Type()
}

func isRawRequest(m *method, s signature) bool {
	if slices.Contains(rawRequestMethods, m.goName) {
		return true
	}
	isVerb := slices.Contains([]string{"Get", "Put", "Delete"}, m.goName) && hasMethods(m.service.declared, "Post")
	return (isVerb || slices.Contains(untypedRequestMethods, m.goName)) && slices.Contains(s.params, reflect.TypeFor[any]())
}

func isAccessor(name []string, s signature, c conventions) bool {
	isGetter := len(s.params) == 0 && name[0] != "list"
	isGetterOrSetter := isGetter || setterVerbs.has(name[0])
	if s.takesContext {
		isOtherWord := func(word string) bool { return !credentialWords.has(word) && !fillerWords.has(word) }
		return isGetterOrSetter && slices.ContainsFunc(name, credentialWords.has) && !slices.ContainsFunc(name, isOtherWord)
	}
	// Where requests take a context, a method with neither that nor an error makes none.
	isLocal := c.usesContexts && !s.returnsError && (len(s.results) == 0 || isGetter && s.results[0].Kind() == reflect.String)
	return isLocal || isGetterOrSetter && slices.ContainsFunc(name, isPrivateWord)
}

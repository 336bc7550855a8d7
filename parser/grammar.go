package parser

import (
	plexer "github.com/alecthomas/participle/v2/lexer"
)

// Each rule starts after the keyword by which a block chose it. One token decides every choice,
// so no text is parsed twice. A field whose type is not a rule is a slot (see slots.go).

// val <T> Receiver.name: Type = value
type variableRule struct {
	Target   targetSlot `parser:"@@"`
	Type     typeSlot   `parser:"(':' @@)?"`
	Value    valueSlot  `parser:"( '=' @@"`
	Delegate valueSlot  `parser:"| 'by' @@ )?"`
}

// val name = value, the commonest declaration, has a rule with no choices in it.
type valueRule struct {
	Value valueSlot `parser:"Name '=' @@"`
}

// get() = value, set(value) { ... }
type accessorRule struct {
	Params parametersSlot `parser:"@@"`
	Result typeSlot       `parser:"(':' @@)?"`
	Value  valueSlot      `parser:"( '=' @@"`
	Body   blockSlot      `parser:"| @@ )"`
}

// fun <T> Receiver.name(parameters): Result where T : Bound { ... }
type functionRule struct {
	Head        signatureSlot    `parser:"@@"`
	Result      typeSlot         `parser:"(':' @@)?"`
	Constraints []constraintSlot `parser:"('where' @@ (',' @@)*)?"`
	Value       valueSlot        `parser:"( '=' @@"`
	Body        blockSlot        `parser:"| (?= '{') @@ )?"`
}

// name: Type = default
type parameterRule struct {
	Name    plexer.Token `parser:"@Name"`
	Type    typeSlot     `parser:"(':' @@)?"`
	Default valueSlot    `parser:"('=' @@)?"`
}

// class Name<T>(parameters) : Super(arguments), Other where T : Bound
type classRule struct {
	TypeParams  typeParametersSlot `parser:"@@"`
	Constructor primarySlot        `parser:"@@"`
	Supers      []superSlot        `parser:"((':' | 'extends') @@ (',' @@)*)*"`
	Constraints []constraintSlot   `parser:"('where' @@ (',' @@)*)?"`
}

// constructor(parameters) : this(arguments) { ... }
type constructorRule struct {
	Params parametersSlot `parser:"@@"`
	Callee plexer.Token   `parser:"( ':' @('this' | 'super')"`
	Args   argumentsSlot  `parser:"  @@ )?"`
	Body   blockSlot      `parser:"((?= '{') @@)?"`
}

// typealias Name<T> = Type
type aliasRule struct {
	Name       plexer.Token       `parser:"@Name"`
	TypeParams typeParametersSlot `parser:"@@"`
	Type       typeSlot           `parser:"'=' @@"`
}

// import kotlin.math.*, import java.time.Duration as Span
type importRule struct {
	Path  []string `parser:"@Name ('.' @(Name | '*'))*"`
	Alias string   `parser:"('as' @Name)?"`
}

// for (binding in values) body
type forRule struct {
	Var  bindingSlot `parser:"'(' @@"`
	Over valueSlot   `parser:"'in' @@ ')'"`
	Body bodySlot    `parser:"@@"`
}

// while (condition) body
type whileRule struct {
	Cond conditionSlot `parser:"@@"`
	Body bodySlot      `parser:"@@"`
}

// do body while (condition)
type doRule struct {
	Body bodySlot      `parser:"@@"`
	Cond conditionSlot `parser:"'while' @@"`
}

// try { ... } catch (e: Type) { ... } finally { ... }
type tryRule struct {
	Body    blockSlot   `parser:"@@"`
	Catches []catchRule `parser:"@@*"`
	Finally blockSlot   `parser:"('finally' @@)?"`
}

type catchRule struct {
	Name plexer.Token `parser:"'catch' '(' @Name"`
	Type typeSlot     `parser:"(':' @@)? ','? ')'"`
	Body blockSlot    `parser:"@@"`
}

// <reified T : Bound, out R>
type typeParametersRule struct {
	Params []typeParameterRule `parser:"'<' @@ (',' @@?)* '>'"`
}

type typeParameterRule struct {
	Modifiers []string     `parser:"@('reified' | 'in' | 'out')*"`
	Name      plexer.Token `parser:"@Name"`
	Bound     typeSlot     `parser:"((':' | 'extends') @@)?"`
}

// T : Bound, after where
type constraintRule struct {
	Name  plexer.Token `parser:"@Name ':'"`
	Bound typeSlot     `parser:"@@"`
}

// production is a rule that can say, in the script's terms, what was missing when it stopped.
type production interface {
	// missing is given the text of the last token that the rule took.
	missing(last string) string
}

func (*variableRule) missing(string) string    { return "a name" }
func (*valueRule) missing(string) string       { return "`=`" }
func (*accessorRule) missing(string) string    { return "`=` or `{`" }
func (*functionRule) missing(string) string    { return "a function's body" }
func (*parameterRule) missing(string) string   { return "a parameter's name" }
func (*classRule) missing(string) string       { return "a supertype" }
func (*constructorRule) missing(string) string { return "`this(...)` or `super(...)`" }
func (*importRule) missing(string) string      { return "a name" }
func (*whileRule) missing(string) string       { return "a condition" }
func (*doRule) missing(string) string          { return "`while (...)`" }

func (r *aliasRule) missing(string) string      { return either(r.Name.Value == "", "a name", "`=`") }
func (r *constraintRule) missing(string) string { return either(r.Name.Value == "", "a name", "`:`") }

func (r *forRule) missing(last string) string {
	return either(last == "for", "`(`", either(r.Over.node == nil, "`in`", "`)`"))
}

func (*tryRule) missing(last string) string {
	return either(last == "catch", "`(`", either(last == "(", "a name", "`)`"))
}

func (*typeParametersRule) missing(last string) string {
	return either(last == "<" || last == ",", "a type parameter's name", "`,` or `>`")
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

package parser

import (
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// grammar is participle's parser for one rule. Each is built on first use, so that a process
// pays only for the kinds of statement that its scripts have.
type grammar[R any] struct {
	once   sync.Once
	parser *participle.Parser[R]
}

var (
	variables      grammar[variableRule]
	values         grammar[valueRule]
	accessors      grammar[accessorRule]
	functions      grammar[functionRule]
	parameters     grammar[parameterRule]
	classes        grammar[classRule]
	constructors   grammar[constructorRule]
	aliases        grammar[aliasRule]
	imports        grammar[importRule]
	forLoops       grammar[forRule]
	whileLoops     grammar[whileRule]
	doLoops        grammar[doRule]
	tries          grammar[tryRule]
	typeParameters grammar[typeParametersRule]
	constraints    grammar[constraintRule]
)

var allowTrailing = participle.AllowTrailing(true)

// running holds the parsers at work, by the address of their first token. participle gives a
// callback nothing but the tokens, and this is how it finds the rest.
var running sync.Map

func firstToken(lex *plexer.PeekingLexer) *plexer.Token { return &lex.Range(0, 1)[0] }

// parse matches the rule at the current token. After a mistake it returns the part that matched.
func (g *grammar[R]) parse(p *parser) *R {
	if p.failed {
		return new(R)
	}
	g.once.Do(func() {
		g.parser = participle.MustBuild[R](participle.Lexer(lexer.Definition{}), participle.UseLookahead(0))
	})
	lex := p.stream.Peeker(p.at)
	if p.key == nil {
		p.key = firstToken(lex)
		running.Store(p.key, p)
	}
	rule, err := g.parser.ParseFromLexer(lex, allowTrailing)
	if p.failed {
		return rule
	}
	if p.seek(lex.Cursor()); err != nil {
		p.expected(any(rule).(production).missing(p.tokens[max(p.at-1, 0)].Text))
	}
	return rule
}

// handBack lets the parser go on from where participle is, then moves participle past what it read.
// It never returns an error: a mistake leaves both at the end of the text, where the rule stops.
func handBack(lex *plexer.PeekingLexer, read func(*parser)) error {
	found, _ := running.Load(firstToken(lex))
	p := found.(*parser)
	p.seek(lex.Cursor())
	read(p)
	p.stream.Seek(lex, p.at)
	return nil
}

// A slot is a part of a rule that needs to look ahead, to count nesting or to resume after a
// mistake. participle calls its Parse method, which may use further rules.
type (
	valueSlot          struct{ node ast.Expr } // parsed by precedence climbing
	typeSlot           struct{ node *ast.Type }
	typeParametersSlot struct{ list []ast.TypeParam }
	constraintSlot     struct{ rule *constraintRule }
	blockSlot          struct{ node *ast.Block }
	bodySlot           struct{ node *ast.Block }
	conditionSlot      struct{ node ast.Expr }
	bindingSlot        struct{ node ast.Binding }
	superSlot          struct{ node ast.Super }
	targetSlot         struct{ node *ast.Var }
	signatureSlot      struct{ node *ast.Func }
	argumentsSlot      struct{ node *ast.Call }
	parametersSlot     struct {
		list   []*ast.Param
		broken bool
	}
	primarySlot struct {
		parametersSlot
		mods    ast.Modifiers
		present bool
	}
)

func (s *valueSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.expression() })
}

func (s *typeSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.declaredType() })
}

func (s *typeParametersSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.list = p.typeParameters() })
}

func (s *constraintSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.rule = constraints.parse(p) })
}

func (s *blockSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.block() })
}

func (s *bodySlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.body() })
}

func (s *conditionSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.condition() })
}

func (s *bindingSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.loopVariable() })
}

func (s *superSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.supertype() })
}

func (s *targetSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.variableName() })
}

func (s *signatureSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.signature() })
}

func (s *argumentsSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { s.node = p.constructorArguments() })
}

func (s *parametersSlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { *s = p.parameters(false) })
}

func (s *primarySlot) Parse(lex *plexer.PeekingLexer) error {
	return handBack(lex, func(p *parser) { *s = p.primaryConstructor() })
}

// nameOf returns the name that a rule captured, which is empty if the rule stopped before it.
func nameOf(t plexer.Token) ast.Name {
	at := diag.Span{Start: int32(t.Pos.Offset), End: int32(t.Pos.Offset + len(t.Value))}
	return ast.Name{Span: at, Text: unquoted(t.Value)}
}

func unquoted(name string) string { return strings.Trim(name, "`") }

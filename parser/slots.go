package parser

import (
	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/parser/internal/adapter"
)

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

// fillSlot has the parser read a slot. It never returns an error: a mistake leaves the parser and
// participle at the end of the text, where the rule stops.
func fillSlot(lex *plexer.PeekingLexer, read func(*parser)) error {
	adapter.Delegate(lex, func(p *parser, start int) int {
		p.seek(start)
		read(p)
		return p.at
	})
	return nil
}

func (s *valueSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.expression() })
}

func (s *typeSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.declaredType() })
}

func (s *typeParametersSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.list = p.typeParameters() })
}

func (s *constraintSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.rule = parseRule(p, &constraints) })
}

func (s *blockSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.block() })
}

func (s *bodySlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.body() })
}

func (s *conditionSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.condition() })
}

func (s *bindingSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.loopVariable() })
}

func (s *superSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.supertype() })
}

func (s *targetSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.variableName() })
}

func (s *signatureSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.signature() })
}

func (s *argumentsSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { s.node = p.constructorArguments() })
}

func (s *parametersSlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { *s = p.parameters(false) })
}

func (s *primarySlot) Parse(lex *plexer.PeekingLexer) error {
	return fillSlot(lex, func(p *parser) { *s = p.primaryConstructor() })
}

package rules

import (
	"errors"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

func (rules) ParseRule(rule string) (server.Expression, error) {
	reader, err := parser.NewParser(parser.EnableOptionalSyntax(true))
	if err != nil {
		return server.Expression{}, err
	}
	tree, causes := reader.Parse(common.NewTextSource(rule))
	if len(causes.GetErrors()) > 0 {
		return server.Expression{}, errors.New(causes.ToDisplayString())
	}
	return plainExpression(tree.Expr(), tree.SourceInfo()), nil
}

func plainExpression(e ast.Expr, source *ast.SourceInfo) server.Expression {
	with := func(op string, value any, arguments ...ast.Expr) server.Expression {
		plain := server.Expression{Op: op, Value: value}
		for _, argument := range arguments {
			plain.Args = append(plain.Args, plainExpression(argument, source))
		}
		return plain
	}
	switch e.Kind() {
	case ast.IdentKind:
		return with(server.Variable, e.AsIdent())
	case ast.SelectKind:
		if name, valid := apiservercel.Unescape(e.AsSelect().FieldName()); valid {
			return with(server.Select, name, e.AsSelect().Operand())
		}
	case ast.ListKind:
		if len(e.AsList().OptionalIndices()) == 0 {
			return with(server.List, nil, e.AsList().Elements()...)
		}
	case ast.CallKind:
		call := e.AsCall()
		if call.IsMemberFunction() {
			return with(call.FunctionName(), nil, append([]ast.Expr{call.Target()}, call.Args()...)...)
		}
		return with(call.FunctionName(), nil, call.Args()...)
	case ast.LiteralKind:
		switch literal := e.AsLiteral().(type) {
		case types.Bool, types.String, types.Double:
			return with(server.Constant, literal.Value())
		case types.Int:
			if types.Int(float64(literal)) == literal {
				return with(server.Constant, float64(literal))
			}
		}
	}
	// An expression that has just been parsed can always be unparsed.
	text, _ := parser.Unparse(e, source)
	return with(server.Opaque, text)
}

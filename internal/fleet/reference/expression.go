// Package reference replaces ${…} in what people write. A reference holds a CEL expression over five names: cluster,
// values, interfaces, pools and peers.
package reference

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/specialize/specialize/internal/diag"
)

// The names that an expression can read.
const (
	Cluster    = "cluster"
	Values     = "values"
	Interfaces = "interfaces"
	Pools      = "pools"
	Peers      = "peers"
)

var names = [...]string{Cluster, Values, Interfaces, Pools, Peers}

// Path holds the keys below one of the names that an expression reads. It reads all that lies below them too.
type Path []string

// Scope gives the names their content for one package on one cluster.
type Scope interface {
	// Lookup returns what a name holds. It may leave out what the paths do not lead to.
	Lookup(name string, reads []Path) (map[string]any, error)
}

// Expression is the content of one reference. Many goroutines may use it.
type Expression struct {
	source string
	// keys is set if the expression is only keys with dots between them. Such keys may hold hyphens, slashes and dots.
	keys    []string
	compile func() (*program, error)
}

type program struct {
	cel.Program
	reads map[string][]Path
}

// expressions holds each Expression by its source, so that a run compiles it once.
var expressions sync.Map

var onlyKeys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join(names[:], "|") + `)(\.\w[\w/-]*)+$`)
})

// NewExpression returns the expression with the given source. A fault in it shows when it is evaluated.
func NewExpression(source string) *Expression {
	source = strings.TrimSpace(source)
	if known, ok := expressions.Load(source); ok {
		return known.(*Expression)
	}
	e := &Expression{source: source, compile: sync.OnceValues(func() (*program, error) { return compile(source) })}
	if onlyKeys().MatchString(source) {
		e.keys = strings.Split(source, ".")
	}
	known, _ := expressions.LoadOrStore(source, e)
	return known.(*Expression)
}

// Error is the fault of a reference.
type Error struct {
	// Source is what stands between the braces.
	Source string
	Cause  error
}

func (e *Error) Error() string { return fmt.Sprintf("has ${%.200s}, and %v", e.Source, e.Cause) }
func (e *Error) Unwrap() error { return e.Cause }

// Evaluate returns nil, a bool, an int64, a float64, a string, or a []any or a map[string]any of those. The caller must not change it.
func (e *Expression) Evaluate(scope Scope) (any, error) {
	result, err := e.evaluate(scope)
	if err != nil {
		return nil, &Error{e.source, err}
	}
	return result, nil
}

func (e *Expression) evaluate(scope Scope) (any, error) {
	var missing error
	if e.keys != nil {
		content, err := scope.Lookup(e.keys[0], []Path{e.keys[1:]})
		if err != nil {
			return nil, err
		}
		var result any
		// With a hyphen or a slash, it may still be a subtraction or a division.
		if result, missing = follow(content, e.keys[:1], e.keys[1:]); missing == nil || !strings.ContainsAny(e.source, "-/") {
			return result, missing
		}
	}
	compiled, err := e.compile()
	if err != nil {
		return nil, cmp.Or(missing, err)
	}
	result, err := compiled.run(scope)
	if err != nil {
		return nil, cmp.Or(missing, err)
	}
	return result, nil
}

func (p *program) run(scope Scope) (any, error) {
	variables := map[string]any{}
	for _, name := range names {
		if p.reads[name] == nil {
			continue
		}
		content, err := scope.Lookup(name, p.reads[name])
		if err != nil {
			return nil, err
		}
		variables[name] = content
	}
	result, _, err := p.Eval(variables)
	if err == nil {
		return toGo(result)
	}
	key, isMissing := strings.CutPrefix(err.Error(), "no such key: ")
	for _, name := range names {
		for _, path := range p.reads[name] {
			if _, missing := follow(variables[name], []string{name}, path); missing != nil && isMissing && slices.Contains(path, key) {
				return nil, missing
			}
		}
	}
	return nil, fmt.Errorf("that fails: %w; correct it", err)
}

// follow returns what keys lead to. Several in a row may be one key that holds dots, as a label's does.
func follow(content any, at, keys []string) (any, error) {
	if len(keys) == 0 {
		return content, nil
	}
	entries, isMap := content.(map[string]any)
	if _, isList := content.([]any); isList {
		return nil, fmt.Errorf("%s is a list; take one item, as in %[1]s[0], or all, as in %[1]s.map(p, p.%s)", strings.Join(at, "."), keys[0])
	}
	if !isMap {
		return nil, fmt.Errorf("%s is a single value, with no %s; take that off", strings.Join(at, "."), keys[0])
	}
	for end := len(keys); end > 0; end-- {
		if below, ok := entries[strings.Join(keys[:end], ".")]; ok {
			return follow(below, slices.Concat(at, keys[:end]), keys[end:])
		}
	}
	return nil, missingKey(at, keys[0], slices.Collect(maps.Keys(entries)))
}

func missingKey(within []string, key string, known []string) error {
	path := strings.Join(within, ".")
	wayOut := fmt.Sprintf("give the site one, or write a default, as in %s[?%q].orValue(…)", path, key)
	if len(within) == 1 && within[0] != Cluster {
		wayOut = "add it to the App's " + path
	}
	return fmt.Errorf("%s has no %s (it has %s); correct the name, or %s", path, key, cmp.Or(diag.List(known), "nothing"), wayOut)
}

func compile(source string) (*program, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	tree, issues := env.Parse(source)
	if issues.Err() != nil {
		return nil, notCEL(issues)
	}
	reads := readsOf(tree.NativeRep())
	iterateInOrder(tree.NativeRep())
	if tree, issues = env.Check(tree); issues.Err() != nil {
		return nil, notCEL(issues)
	}
	runnable, err := env.Program(tree, cel.CostLimit(maxCost))
	return &program{runnable, reads}, err
}

func notCEL(issues *cel.Issues) error {
	return errors.New("that is no CEL expression (" + issues.Errors()[0].Message + "); correct it, as in ${int(values.count)}, or write $${ for a text that is no reference")
}

// readsOf returns the paths that an expression reads below each name.
func readsOf(tree *ast.AST) map[string][]Path {
	reads := map[string][]Path{}
	for _, ident := range ast.MatchDescendants(ast.NavigateAST(tree), ast.KindMatcher(ast.IdentKind)) {
		if name := ident.AsIdent(); slices.Contains(names[:], name) {
			reads[name] = append(reads[name], pathAbove(ident))
		}
	}
	return reads
}

// pathAbove returns the keys that are selected from an expression, as far as they are written out.
func pathAbove(e ast.NavigableExpr) Path {
	path := Path{}
	for parent, ok := e.Parent(); ok; parent, ok = e.Parent() {
		key, isKey := keyOf(parent, e)
		if !isKey {
			break
		}
		path, e = append(path, key), parent
	}
	return path
}

func keyOf(parent, operand ast.Expr) (string, bool) {
	if parent.Kind() == ast.SelectKind {
		return parent.AsSelect().FieldName(), true
	}
	call := parent.AsCall()
	selects := slices.Contains([]string{operators.Index, operators.OptIndex, operators.OptSelect}, call.FunctionName())
	if !selects || call.Args()[0].ID() != operand.ID() {
		return "", false
	}
	key, isText := call.Args()[1].AsLiteral().(types.String)
	return string(key), isText
}

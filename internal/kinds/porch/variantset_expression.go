package porch

import (
	"strings"
	"sync"

	"cel.dev/cel-go/cel"

	"github.com/specialize/specialize/lib/krm"
)

// maxCost ends an expression that loops too long. It is the limit that Kubernetes puts on one validation rule.
const maxCost = 1_000_000

// environment declares the variables that Porch's controller gives an expression.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.HomogeneousAggregateLiterals(), cel.DefaultUTCTimeZone(true),
		cel.Variable("repoDefault", cel.StringType), cel.Variable("packageDefault", cel.StringType),
		cel.Variable("upstream", cel.DynType), cel.Variable("target", cel.DynType), cel.Variable("repository", cel.DynType))
})

// metadata is all that an expression can see of an object.
type metadata struct {
	name, namespace     string
	labels, annotations map[string]string
}

func metadataOf(o *krm.Object) metadata {
	return metadata{o.Name(), o.Namespace(), o.Labels(), o.Get("metadata", "annotations").StringMap()}
}

func (m metadata) input() map[string]any {
	return map[string]any{"name": m.name, "namespace": m.namespace, "labels": m.labels, "annotations": m.annotations}
}

// scope evaluates a template's expressions for one target. An error becomes a fault of the set.
type scope struct {
	programs map[string]cel.Program // shared by all targets
	inputs   map[string]any
	// subject names the target in messages.
	subject string
}

// either returns the text under key, or the result of the expression under <key>Expr.
func (s *scope) either(parent krm.Field, key string) string {
	plain, expression := parent.Get(key), parent.Get(key+"Expr")
	if expression.Text() != "" {
		return s.evaluate(expression)
	}
	return plain.Text()
}

// overlay returns a map with the entries of a list of expressions laid over it.
func (s *scope) overlay(plain, expressions krm.Field) map[string]string {
	all := plain.StringMap()
	for _, item := range expressions.Items() {
		if all == nil {
			all = map[string]string{}
		}
		all[s.either(item, "key")] = s.either(item, "value")
	}
	return all
}

func (s *scope) evaluate(field krm.Field) string {
	program, err := s.compile(field.Text())
	if err != nil {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		field.Failf("%q is not a usable CEL expression (%s); correct it", field.Text(), firstLine)
		return ""
	}
	result, _, err := program.Eval(s.inputs)
	if err != nil {
		field.Failf("%q fails for %s (%v); correct it, or narrow the target", field.Text(), s.subject, err)
		return ""
	}
	text, isText := result.Value().(string)
	if !isText {
		field.Failf("%q gives the type %s, and must give a string; wrap it in string()", field.Text(), result.Type().TypeName())
	}
	return text
}

func (s *scope) compile(expression string) (cel.Program, error) {
	if program := s.programs[expression]; program != nil {
		return program, nil
	}
	env, err := environment()
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(expression)
	if err := issues.Err(); err != nil {
		return nil, err
	}
	program, err := env.Program(ast, cel.CostLimit(maxCost))
	s.programs[expression] = program
	return program, err
}

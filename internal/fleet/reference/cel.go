package reference

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"
)

const (
	// maxCost ends an expression that loops too long. It is the limit that Kubernetes puts on one validation rule.
	maxCost = 1_000_000
	// MaxSize is the most bytes that one value may have once its references are replaced.
	MaxSize = 1 << 20
)

// inOrder is the function that iterateInOrder puts around what a comprehension runs over. No source can name it.
const inOrder = "@inOrder"

var environment = sync.OnceValues(func() (*cel.Env, error) {
	anyMap, same := cel.MapType(cel.DynType, cel.DynType), cel.TypeParamType("T")
	options := []cel.EnvOption{
		cel.DefaultUTCTimeZone(true), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true),
		ext.Strings(), ext.Lists(), ext.TwoVarComprehensions(), ext.Bindings(),
		cel.Function("merge", cel.MemberOverload("map_merge", []*cel.Type{anyMap, anyMap}, anyMap, cel.BinaryBinding(merge))),
		cel.Function(inOrder, cel.Overload("in_order", []*cel.Type{same}, same, cel.UnaryBinding(sortKeys))),
	}
	for _, name := range names {
		options = append(options, cel.Variable(name, cel.MapType(cel.StringType, cel.DynType)))
	}
	return cel.NewEnv(options...)
})

// merge returns the entries of two maps. Where both have a key, the second wins.
func merge(first, second ref.Val) ref.Val {
	merged := map[ref.Val]ref.Val{}
	for _, operand := range []ref.Val{first, second} {
		entries, ok := operand.(traits.Mapper)
		if !ok {
			return types.MaybeNoSuchOverloadErr(operand)
		}
		for _, key := range itemsOf(entries) {
			merged[key] = entries.Get(key)
		}
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, merged)
}

func itemsOf(collection traits.Iterable) []ref.Val {
	var items []ref.Val
	for next := collection.Iterator(); next.HasNext() == types.True; {
		items = append(items, next.Next())
	}
	return items
}

// iterateInOrder makes each comprehension visit a map's keys in sorted order. CEL would take the order of a Go map.
func iterateInOrder(tree *ast.AST) {
	factory, id := ast.NewExprFactory(), ast.MaxID(tree)
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() != ast.ComprehensionKind {
			return
		}
		id++
		c := e.AsComprehension()
		sorted := factory.NewCall(id, inOrder, c.IterRange())
		e.SetKindCase(factory.NewComprehensionTwoVar(e.ID(), sorted, c.IterVar(), c.IterVar2(), c.AccuVar(), c.AccuInit(), c.LoopCondition(), c.LoopStep(), c.Result()))
	}))
}

type sortedMap struct{ traits.Mapper }

func sortKeys(value ref.Val) ref.Val {
	if entries, ok := value.(traits.Mapper); ok {
		return sortedMap{entries}
	}
	return value
}

func (m sortedMap) Iterator() traits.Iterator {
	keys := itemsOf(m.Mapper)
	slices.SortFunc(keys, func(a, b ref.Val) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return types.NewRefValList(types.DefaultTypeAdapter, keys).Iterator()
}

// ErrTooLarge says that a value is past MaxSize.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB once its references are replaced; shorten it", MaxSize>>20)

// toGo converts a result. It counts as it goes, since a short expression can repeat a list many times.
func toGo(result ref.Val) (any, error) {
	c := converter{left: MaxSize}
	value := c.convert(result)
	return value, c.err
}

type converter struct {
	left int
	err  error
}

func (c *converter) convert(value ref.Val) any {
	const leastSize = 4
	text, _ := value.(types.String)
	if c.left -= leastSize + len(text); c.left < 0 {
		c.err = ErrTooLarge
	}
	if c.err != nil {
		return nil
	}
	switch value := value.(type) {
	case types.Null:
		return nil
	case types.Bool, types.Int, types.String:
		return value.Value()
	case types.Uint:
		if value <= math.MaxInt64 {
			return int64(value)
		}
	case types.Double:
		if !math.IsNaN(float64(value)) && !math.IsInf(float64(value), 0) {
			return float64(value)
		}
	case traits.Mapper:
		entries := map[string]any{}
		for _, key := range itemsOf(sortedMap{value}) {
			entries[fmt.Sprint(c.convert(key))] = c.convert(value.Get(key))
		}
		return entries
	case traits.Lister:
		items := []any{}
		for next := value.Iterator(); next.HasNext() == types.True && c.err == nil; {
			items = append(items, c.convert(next.Next()))
		}
		return items
	}
	c.err = errors.New("that gives a value of the type " + value.Type().TypeName() + ", which YAML cannot hold; use string(…) or orValue(…) on it")
	return nil
}

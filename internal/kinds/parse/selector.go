package parse

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/specialize/specialize/lib/krm"
)

// Selector reads a label selector. An absent or empty one selects everything; a faulty one is a fault of the object.
func Selector(field krm.Field) labels.Selector {
	field.Only("matchLabels", "matchExpressions")
	return SelectorWithin(field)
}

// SelectorWithin is Selector for a map that has other keys too.
func SelectorWithin(field krm.Field) labels.Selector {
	exact := field.Get("matchLabels").StringMap()
	expressions := field.Get("matchExpressions").Items()
	if len(expressions) == 0 {
		return labels.SelectorFromValidatedSet(exact) // a value that no label can have just matches nothing
	}
	operators := map[string]selection.Operator{
		"In": selection.In, "NotIn": selection.NotIn, "Exists": selection.Exists, "DoesNotExist": selection.DoesNotExist,
	}
	selector := labels.SelectorFromValidatedSet(exact)
	for _, expression := range expressions {
		expression.Only("key", "operator", "values")
		operator, known := operators[expression.Get("operator").Text()]
		if !known {
			expression.Get("operator").Failf("is %q; use one of %v", expression.Get("operator").Text(), slices.Sorted(maps.Keys(operators)))
			return labels.Nothing()
		}
		requirement, err := labels.NewRequirement(expression.Get("key").Text(), operator, expression.Get("values").Strings())
		if err != nil {
			expression.Failf("is not usable: %v; correct it", err)
			return labels.Nothing()
		}
		selector = selector.Add(*requirement)
	}
	return selector
}

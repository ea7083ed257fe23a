package starlark

import (
	"fmt"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The driver ends a script whose memory keeps growing. But a repetition, or a list of a range, can take gigabytes in a
// single step, so those are checked before they run.

const (
	// maxGrowth is how much memory may be added while one script runs.
	maxGrowth = 128 << 20
	// maxText is the most bytes that a repetition may give, and maxItems the most items that any one step may.
	maxText, maxItems = 64 << 20, 2_000_000

	// factorName is a name that no script can write.
	factorName = "*"
)

// limitedNames returns the built-in functions that stand in for Starlark's own.
func limitedNames() starlark.StringDict {
	names := starlark.StringDict{factorName: starlark.NewBuiltin(factorName, newFactor)}
	for _, name := range []string{"bytes", "enumerate", "list", "reversed", "set", "sorted", "tuple", "zip"} {
		names[name] = starlark.NewBuiltin(name, callWithinLimit)
	}
	return names
}

func callWithinLimit(thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	shortest := 0 // which is what zip gives
	for i, arg := range args {
		if _, isText := arg.(starlark.String); !isText && (i == 0 || b.Name() == "zip" && starlark.Len(arg) < shortest) {
			shortest = starlark.Len(arg)
		}
	}
	if shortest > maxItems {
		return nil, errTooMany
	}
	return starlark.Universe[b.Name()].(*starlark.Builtin).CallInternal(thread, args, kwargs)
}

var (
	errTooMany = fmt.Errorf("a list would have more items than the limit of %d million; look for an endless loop", maxItems/1_000_000)
	errTooLong = fmt.Errorf("a text would be larger than the limit of %d MiB; look for an endless loop", maxText>>20)
)

// limitRepetitions makes the right side of each * in a script a [factor].
func limitRepetitions(file *syntax.File) {
	wrap := func(e syntax.Expr, at syntax.Position) syntax.Expr {
		return &syntax.CallExpr{Fn: &syntax.Ident{Name: factorName, NamePos: at}, Lparen: at, Args: []syntax.Expr{e}, Rparen: at}
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.BinaryExpr:
			if n.Op == syntax.STAR {
				n.Y = wrap(n.Y, n.OpPos)
			}
		case *syntax.AssignStmt:
			if n.Op == syntax.STAR_EQ {
				n.RHS = wrap(n.RHS, n.OpPos)
			}
		}
		return true
	})
}

// factor is the right side of a multiplication. It checks the size of the product.
type factor struct{ starlark.Value }

func newFactor(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return factor{args[0]}, nil
}

func (f factor) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	repeated, count := left, f.Value
	if starlark.Len(repeated) < 0 {
		repeated, count = count, repeated
	}
	times, _ := starlark.AsInt32(count) // Starlark itself refuses any other count
	limit, tooLarge := maxItems, errTooMany
	if repeated.Type() == "string" || repeated.Type() == "bytes" {
		limit, tooLarge = maxText, errTooLong
	}
	if length := starlark.Len(repeated); length > 0 && times > limit/length {
		return nil, tooLarge
	}
	return starlark.Binary(op, left, f.Value)
}

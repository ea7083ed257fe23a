package krm_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func TestTheDeepestFieldsThatDifferAreListed(t *testing.T) {
	spec := func(text string) krm.Field {
		return krmtest.Objects(t, "apiVersion: v1\nkind: X\nspec: "+text)[0].Get("spec")
	}
	for _, c := range []struct{ old, now, want string }{
		{"{a: 1, b: 2}", "{b: 2, a: 1, c: null}", ""},
		{"{a: {b: 1}}", "{a: {b: '1'}}", "a.b"},
		{"{a: 1}", "{example.org/b: 1}", "a [example.org/b]"},
		{"{l: [{name: x, v: 1}, {name: y}]}", "{l: [{name: x, v: 2}, {name: y}]}", "l[x].v"},
		{"{l: [{name: x}, {name: y}]}", "{l: [{name: y}, {name: x}]}", "l"},
		{"{l: [a, b]}", "{l: [a, c]}", "l[1]"},
	} {
		var paths []string
		for _, change := range krm.DiffFields(spec(c.old), spec(c.now)) {
			paths = append(paths, change.Path.String())
		}
		assert.Equal(t, strings.Join(paths, " "), c.want)
	}
}

package krm_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

func TestMovedEntriesKeepTheirComments(t *testing.T) {
	const head = "apiVersion: v1\nkind: Thing\nmetadata: {name: a}\nspec:\n"
	for name, c := range map[string]struct {
		before, after string
		edit          func(spec krm.Field)
	}{
		"Nest": {
			"  a: 1\n  # about b\n  b: 2 # two\n  c: 3\n  d: 4\n", "  a: 1\n  inner:\n    # about b\n    b: 2 # two\n    d: 4\n  c: 3\n",
			func(spec krm.Field) { spec.Nest("inner", "d", "b", "absent") },
		},
		"Nest under a moved key": {"  a: 1\n", "  a:\n    a: 1\n", func(spec krm.Field) { spec.Nest("a", "a") }},
		"Nest the first key": {
			"  # about a\n  a: 1\n  b: 2\n", "  inner:\n    # about a\n    a: 1\n  b: 2\n", func(spec krm.Field) { spec.Nest("inner", "a") },
		},
		"Rename the first key": {"  # about a\n  a: 1\n", "  # about a\n  b: 1\n", func(spec krm.Field) { spec.Rename("a", "b") }},
		"Rename the last key":  {"  a: 1\n  # below a\n", "  b: 1\n  # below a\n", func(spec krm.Field) { spec.Rename("a", "b") }},
		"Rename, and use the name again": {
			"  # about a\n  a: 1\n", "  # about a\n  b: 1\n  a: 2\n", func(spec krm.Field) { spec.Rename("a", "b"); spec.Get("a").Set(krm.Int(2)) },
		},
		"Empty a map": {
			"  a: # about a\n    b: 1\n  c: 2\n", "  a: {} # about a\n  c: 2\n", func(spec krm.Field) { spec.Get("a").Delete("b") },
		},
		"Nest nothing": {"  a: 1\n", "  a: 1\n", func(spec krm.Field) { spec.Nest("a", "absent") }},
		"Unnest": {
			"  a: 1\n  # about inner\n  inner:\n    b: 2 # two\n    c: 3\n  c: old\n  d: 4\n", "  a: 1\n  # about inner\n  b: 2 # two\n  c: 3\n  d: 4\n",
			func(spec krm.Field) { spec.Unnest("inner") },
		},
		"Unnest an empty map": {"  a: 1\n  inner: {}\n", "  a: 1\n", func(spec krm.Field) { spec.Unnest("inner") }},
		"CopyEntry": {
			"  z: 0\n  # about a\n  a: 1 # one\n  to:\n    b: 2\n", "  z: 0\n  to:\n    b: 2\n    # about a\n    c: 1 # one\n",
			func(spec krm.Field) { spec.CopyEntry("a", spec.Get("to"), "c"); spec.Delete("a") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := krm.Parse("", []byte(head+c.before))
			assert.NilError(t, err)
			c.edit(objects[0].Get("spec"))
			text, err := objects[0].YAML()
			assert.NilError(t, err)
			assert.Equal(t, string(text), head+c.after)
		})
	}
}

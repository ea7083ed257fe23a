package patch

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func TestSettingEntriesAsideDoesNotChangeWhatAPatchDoes(t *testing.T) {
	var entries strings.Builder
	for i := range 2 * wide {
		fmt.Fprintf(&entries, "    k%d: v # number %[1]d\n", i)
	}
	text := "apiVersion: example.org/v1\nkind: Table\nmetadata:\n  name: t\nspec:\n  rows:\n" + entries.String() + "    last:\n      a: b\n"
	for _, patch := range []string{
		"spec: {rows: {k7: w, z: new, a: new}}",
		"spec: {rows: {k0: null, k9: null}}",
		"spec: {rows: {last: {c: d}}}",
		"spec: {rows: null, other: 1}",
		"spec: {rows: {$patch: replace, k3: w}}",
		"spec: {$patch: replace, rows: {k3: w}}",
		"[{op: add, path: /spec/rows/a~1b, value: x}, {op: remove, path: /spec/rows/k0}]",
		"[{op: move, from: /spec/rows/k5, path: /spec/moved}]",
		"[{op: copy, from: /spec/rows, path: /spec/copy}]",
		"[{op: replace, path: /spec, value: {rows: {k1: w}}}]",
	} {
		documents, err := Patch{Target: &Target{}, Text: patch}.Documents()
		assert.NilError(t, err)
		whole, narrowed := krmtest.Objects(t, text)[0], krmtest.Objects(t, text)[0]
		if documents[0].IsList() {
			err = applyOperations(whole, documents[0])
		} else {
			_, err = merge(whole, documents[0])
		}
		assert.NilError(t, err, patch)
		assert.NilError(t, newApplication(krm.NewList("", narrowed)).applyTo(narrowed, documents[0]), patch)
		want, _ := whole.YAML()
		got, err := narrowed.YAML()
		assert.NilError(t, err)
		assert.Assert(t, string(want) != text, patch)
		assert.Equal(t, string(got), string(want), patch)
	}
}

func TestAPatchCannotDoubleAnObjectWithoutEnd(t *testing.T) {
	var operations strings.Builder
	for i := range 30 {
		fmt.Fprintf(&operations, "- {op: copy, from: /spec, path: /spec/c%d}\n", i)
	}
	o := krmtest.Objects(t, "apiVersion: example.org/v1\nkind: Table\nmetadata: {name: t}\nspec: {text: "+strings.Repeat("x", 10_000)+"}\n")[0]
	err := newApplication(krm.NewList("", o)).apply(Patch{Name: "p", Target: &Target{Kind: "Table"}, Text: operations.String()})
	assert.ErrorContains(t, err, "copies more than the limit")
}

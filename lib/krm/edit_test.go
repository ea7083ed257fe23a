package krm_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

func TestAnItemWithoutANameKeepsItsComment(t *testing.T) {
	const head = "apiVersion: v1\nkind: Thing\nmetadata: {name: a}\nsites:\n"
	const before = "- id: b # about b\n- id: c # about c\n"
	for name, c := range map[string]struct {
		ids   []string
		after string
	}{
		"when one comes in front":           {[]string{"a", "b", "c"}, "- id: a\n- id: b # about b\n- id: c # about c\n"},
		"when the one in front goes":        {[]string{"c"}, "- id: c # about c\n"},
		"when it changes":                   {[]string{"b", "d"}, "- id: b # about b\n- id: d # about c\n"},
		"when it changes and another comes": {[]string{"b", "d", "e"}, "- id: b # about b\n- id: d # about c\n- id: e\n"},
		"when its twin comes":               {[]string{"b", "b", "c"}, "- id: b # about b\n- id: b\n- id: c # about c\n"},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := krm.Parse("", []byte(head+before))
			assert.NilError(t, err)
			objects[0].Get("sites").Set(krm.SeqOf(c.ids, func(id string) krm.Value { return krm.Map().With("id", krm.Str(id)) }))
			text, err := objects[0].YAML()
			assert.NilError(t, err)
			assert.Equal(t, string(text), head+c.after)
		})
	}
}

func TestAnEmptyValueInBracesStaysNull(t *testing.T) {
	const head = "apiVersion: v1\nkind: Thing\nmetadata: {name: a}\n"
	objects, err := krm.Parse("", []byte(head+"spec: {a: , b: [{c}]}\n"))
	assert.NilError(t, err)
	objects[0].Get("spec", "d").Set(krm.Int(1))
	text, err := objects[0].YAML()
	assert.NilError(t, err)
	assert.Equal(t, string(text), head+"spec: {a: null, b: [{c: null}], d: 1}\n")
}

func TestAnItemIsKnownWhateverTheOrderOfItsKeys(t *testing.T) {
	const head = "apiVersion: v1\nkind: Thing\nmetadata: {name: a}\nrules:\n"
	objects, err := krm.Parse("", []byte(head+"- {op: E, key: a} # A\n- {op: E, key: b} # B\n- {op: E, key: c} # C\n"))
	assert.NilError(t, err)
	rule := func(key, op string) krm.Value { return krm.Map().With("key", krm.Str(key)).With("op", krm.Str(op)) }
	objects[0].Get("rules").Set(krm.Seq(rule("b", "E"), rule("c", "Z")))
	text, err := objects[0].YAML()
	assert.NilError(t, err)
	assert.Equal(t, string(text), head+"- {op: E, key: b} # B\n- {op: Z, key: c} # C\n")
}

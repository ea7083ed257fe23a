package porch

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

func TestADigestFollowsValuesAndNotTheirSpelling(t *testing.T) {
	canonical := func(text string) string {
		o, err := krm.ParseData([]byte(text))
		assert.NilError(t, err)
		return string(appendCanonical(nil, o.Root()))
	}
	for _, pair := range [][2]string{
		{"{a: 1, b: x}", `{b: "x", a: "1"}`},
		{"{a: 1, b: {c: {}, d: []}, e: null}", "{a: 1}"},
		{"{a: 1.0, b: 0x10, c: true}", `{a: 1, b: 16, c: "true"}`},
	} {
		assert.Equal(t, canonical(pair[0]), canonical(pair[1]))
	}
	for _, pair := range [][2]string{
		{"{a: 1}", "{a: 2}"},
		{"{a: [x, z]}", "{a: [z, x]}"},
		{"{a: {b: x}, c: z}", "{a: {b: x, c: z}}"},
		{"{a: bc}", "{ab: c}"},
		{`{a: ""}`, "{}"},
	} {
		assert.Assert(t, canonical(pair[0]) != canonical(pair[1]), pair)
	}
}

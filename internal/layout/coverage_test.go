package layout

import (
	"testing"

	"gotest.tools/v3/assert"
)

func TestASetCoversJustWhatItNames(t *testing.T) {
	for text, want := range map[string][3]bool{ // edge01/upf, edge01/smf and edge02/upf
		"true": {true, true, true}, "1": {true, true, true}, "T": {true, true, true}, "FALSE": {}, "0": {}, "": {},
		"edge01": {true, true, false}, "edge01/*": {true, true, false}, "edge01/upf": {true, false, false},
		"*/upf": {true, false, true}, "edge01/smf, edge02": {false, true, true}, "upf": {},
	} {
		var s Coverage
		assert.NilError(t, s.UnmarshalText([]byte(text)))
		assert.Equal(t, [3]bool{s.Covers("edge01", "upf"), s.Covers("edge01", "smf"), s.Covers("edge02", "upf")}, want, text)
	}
	for _, text := range []string{"*", "sites/edge01/upf", "edge01/", "a b"} {
		assert.ErrorContains(t, new(Coverage).UnmarshalText([]byte(text)), "names no cluster or package")
	}
}

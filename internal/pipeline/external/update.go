package external

import (
	"bytes"
	"cmp"
	"maps"
	"strconv"

	"github.com/specialize/specialize/lib/krm"
)

// update gives an object the content that came back for it.
func update(original, returned *krm.Object) {
	if original.SameAs(returned) {
		return
	}
	// Send made the map of annotations, and Unmark took it away. An empty one that the author wrote stays.
	before, after := original.Get("metadata", "annotations"), returned.Get("metadata", "annotations")
	if before.Present() && before.Len() == 0 && !after.Exists() {
		after.Set(cmp.Or(before.Copy(), krm.Null()))
	}
	keepSpelling(original.Root(), returned.Root())
	original.Root().Set(returned.Root().Copy())
}

// keepSpelling undoes the changes that a round trip makes to how a value is written, such as from 0644 to 420.
func keepSpelling(original, returned krm.Field) {
	switch {
	case original.IsMap() && returned.IsMap():
		before := maps.Collect(original.Entries())
		for key, value := range returned.Entries() {
			keepSpelling(before[key], value)
		}
	case original.IsList() && returned.IsList():
		before := original.Items()
		for i, item := range returned.Items() {
			if i < len(before) {
				keepSpelling(before[i], item)
			}
		}
	case isNumberOrBoolean(original) && isNumberOrBoolean(returned) && sameValue(original.JSON(), returned.JSON()):
		returned.Set(original.Copy())
	}
}

func isNumberOrBoolean(f krm.Field) bool {
	return f.Exists() && !f.IsString() && !f.IsMap() && !f.IsList()
}

func sameValue(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	x, errX := strconv.ParseFloat(string(a), 64)
	y, errY := strconv.ParseFloat(string(b), 64)
	return errX == nil && errY == nil && x == y && bytes.ContainsAny(a, ".eE")
}

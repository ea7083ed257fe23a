package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
)

// objectsIn reads the objects that kubectl prints one after another.
func objectsIn(t *testing.T, output string) (objects []map[string]any) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(output)); decoder.More(); {
		var o map[string]any
		assert.NilError(t, decoder.Decode(&o))
		objects = append(objects, o)
	}
	assert.Assert(t, len(objects) > 0)
	return objects
}

// assertStoredWhole creates the objects under strict validation. A server drops gated fields even so, and therefore
// its answer must hold all that was sent.
func assertStoredWhole(t *testing.T, server *apiserver.Server, input string) {
	t.Helper()
	sent := objectsIn(t, server.Kubectl(t, input, "create", "--dry-run=client", "--validate=false", "-f", "-", "-o", "json").Must(t))
	stored := objectsIn(t, server.Kubectl(t, input, "create", "--validate=true", "-f", "-", "-o", "json").Must(t))
	assert.Equal(t, len(stored), len(sent))
	for i, o := range sent {
		delete(o, "status")
		assertHolds(t, fmt.Sprint(o["kind"]), stored[i], o)
	}
}

func assertHolds(t *testing.T, path string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		entries, _ := got.(map[string]any)
		for key, value := range want {
			assertHolds(t, path+"."+key, entries[key], value)
		}
	case []any:
		if items, _ := got.([]any); assert.Check(t, cmp.Len(items, len(want)), path) {
			for i, item := range want {
				assertHolds(t, fmt.Sprintf("%s[%d]", path, i), items[i], item)
			}
		}
	default:
		assert.Check(t, cmp.Equal(got, want), path)
	}
}

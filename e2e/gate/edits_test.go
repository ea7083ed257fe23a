package gate

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
)

// blueprints names the files of testdata that hold objects, in the order in which a site can take them.
var blueprints = []string{"operator", "db", "web"}

// sample returns the objects of a blueprint. They have the given word wherever their names must differ between tests.
func sample(t *testing.T, name, word string) []objects.Object {
	text, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
	assert.NilError(t, err)
	return objects.Parse(t, strings.ReplaceAll(string(text), "shop", word))
}

// startServer returns a server on which any claim may grow, and that has room for many Services.
func startServer(t *testing.T) *apiserver.Server {
	return apiserver.Start(t, "1.34", "--service-cluster-ip-range=10.0.0.0/16", "--disable-admission-plugins=PersistentVolumeClaimResize")
}

// apply applies an object, and binds it if it is a claim.
func apply(server *apiserver.Client, o objects.Object) error {
	err := server.Apply(o)
	if err == nil && o.Kind() == "PersistentVolumeClaim" {
		return server.SetStatus(o, map[string]any{"phase": "Bound", "capacity": o.Get("spec", "resources", "requests")})
	}
	return err
}

func clone[T any](value T) (copied T) {
	data, _ := json.Marshal(value) // it came from YAML
	_ = json.Unmarshal(data, &copied)
	return copied
}

// edit is a value after one slip, or after one change that is meant.
type edit struct {
	name  string
	value any
}

// editsOf returns every edit of one field of a value, or of one field below it.
func editsOf(value any) []edit {
	var edits []edit
	switch value := value.(type) {
	case map[string]any:
		edits = append(edits, edit{" becomes a list", []any{value}})
		for _, key := range slices.Sorted(maps.Keys(value)) {
			without := maps.Clone(value)
			delete(without, key)
			mistyped := maps.Clone(without)
			mistyped[key+"x"] = value[key]
			edits = append(edits, edit{"." + key + " is removed", without}, edit{"." + key + " is mistyped", mistyped})
			for _, e := range editsOf(value[key]) {
				changed := maps.Clone(value)
				changed[key] = e.value
				edits = append(edits, edit{"." + key + e.name, changed})
			}
		}
	case []any:
		edits = append(edits, edit{" is emptied", []any{}})
		for i, item := range value {
			edits = append(edits, edit{fmt.Sprintf("[%d] is repeated", i), append(slices.Clone(value), item)}, edit{" loses its dash", item})
			for _, e := range editsOf(item) {
				changed := slices.Clone(value)
				changed[i] = e.value
				edits = append(edits, edit{fmt.Sprintf("[%d]%s", i, e.name), changed})
			}
		}
	default:
		for _, other := range otherValues(value) {
			edits = append(edits, edit{fmt.Sprintf(" becomes %#v", other), other})
		}
	}
	return edits
}

func otherValues(value any) []any {
	switch value := value.(type) {
	case bool:
		return []any{!value, fmt.Sprint(value)}
	case float64:
		return []any{value + 1, 0.0, -1.0, 70000.0, fmt.Sprint(value)}
	}
	text := fmt.Sprint(value)
	others := []any{text + "x", "My_" + text + " !", "", 3.0}
	if strings.HasSuffix(text, "Gi") || strings.HasSuffix(text, "Mi") {
		others = append(others, "1Mi", "9Gi")
	}
	return others
}

// objectEdits returns the edits that leave an object its type and its name.
func objectEdits(o objects.Object) []edit {
	return slices.DeleteFunc(editsOf(map[string]any(o)), func(e edit) bool {
		edited, isMap := e.value.(map[string]any)
		return !isMap || objects.Object(edited).ID() != o.ID()
	})
}

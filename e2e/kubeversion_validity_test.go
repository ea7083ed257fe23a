package e2e

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// assertEveryServedFieldIsKnown gives kube-version an object of each type with all the fields that the server has.
func assertEveryServedFieldIsKnown(t *testing.T, release string, server *apiserver.Server) {
	schemas := schemasOf(t, server)
	var all []objects.Object
	for _, s := range schemas {
		if s.isObject() && len(s.Kinds) == 1 {
			o := objects.Object(withEveryField(schemas, s, nil).(map[string]any))
			o["apiVersion"], o["kind"] = path.Join(s.Kinds[0].Group, s.Kinds[0].Version), s.Kinds[0].Kind
			o.Map("metadata")["name"] = "a"
			all = append(all, o)
		}
	}
	all = append(all, objects.Object{"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": "a"}, "stray": 1})
	assert.Assert(t, len(all) > 50)
	var report string
	for _, result := range kubeVersionResults(t, all, "target="+release, "mode=check") {
		report += result.Text("message") + "\n"
	}
	unknown := regexp.MustCompile(`\S+ (is not a field|was removed in)`).FindAllString(report, -1)
	assert.DeepEqual(t, unknown, []string{"stray is not a field"})
}

// kubeVersionResults returns all the results, of which the terminal shows only the first.
func kubeVersionResults(t *testing.T, items []objects.Object, settings ...string) []objects.Object {
	input, err := json.Marshal(map[string]any{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": items})
	assert.NilError(t, err)
	output := product.Run(t, string(input), append([]string{"kube-version", "--"}, settings...)...).Stdout
	return objects.Parse(t, output)[0].List("results")
}

// withEveryField returns a value of a schema, in which the plain values are null.
func withEveryField(all openAPISchemas, s *openAPISchema, open []*openAPISchema) any {
	s = all.resolve(s)
	switch {
	case slices.Contains(open, s):
		return nil
	case s.Items != nil:
		return []any{withEveryField(all, s.Items, open)}
	case s.Properties == nil:
		return nil
	}
	value := map[string]any{}
	for key, property := range s.Properties {
		value[key] = withEveryField(all, property, append(open, s))
	}
	return value
}

// assertMissingFieldsAreTheServers takes each field out of valid objects in turn. What kube-version then calls missing,
// the server must refuse.
func assertMissingFieldsAreTheServers(t *testing.T, server *apiserver.Server, valid string) {
	server.Kubectl(t, valid, "create", "--dry-run=server", "--validate=strict", "-f", "-").Must(t)
	var damaged []objects.Object
	for _, o := range objects.Parse(t, fitted(t, valid, "1.34")) {
		if o.Kind() == "PodDisruptionBudget" {
			continue // the server takes out the selector that stands for "no pods" without reading it
		}
		for _, less := range withoutOneField(map[string]any(o)) {
			less := objects.Object(less.(map[string]any))
			if less.Kind() != "" && less.Text("apiVersion") != "" && less.Name() != "" {
				damaged = append(damaged, less)
			}
		}
	}
	// A namespace tells the copies apart in the report, since some kinds cannot be renamed.
	var numbered []objects.Object
	for i, o := range damaged {
		o, metadata := maps.Clone(o), maps.Clone(o.Map("metadata"))
		metadata["namespace"], o["metadata"] = "copy-"+strconv.Itoa(i), metadata
		numbered = append(numbered, o)
	}
	var refused []objects.Object
	for _, result := range kubeVersionResults(t, numbered, "target=1.34") {
		if strings.Contains(result.Text("message"), "is missing, and") {
			i, err := strconv.Atoi(strings.TrimPrefix(result.Text("resourceRef", "namespace"), "copy-"))
			assert.NilError(t, err)
			refused = append(refused, damaged[i])
		}
	}
	assert.Assert(t, len(refused) > 300, len(refused))
	taken := server.Kubectl(t, objects.YAML(t, refused...), "create", "--dry-run=server", "--validate=strict", "-f", "-", "-o", "json")
	assert.Assert(t, taken.Code != 0)
	assert.Equal(t, taken.Stdout, "", "the server takes these")
}

// withoutOneField returns copies of a value, each of which lacks another field.
func withoutOneField(value any) (copies []any) {
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			for _, less := range withoutOneField(item) {
				copies = append(copies, slices.Replace(slices.Clone(v), i, i+1, less))
			}
		}
	case map[string]any:
		for key, item := range v {
			without := maps.Clone(v)
			delete(without, key)
			copies = append(copies, without)
			for _, less := range withoutOneField(item) {
				changed := maps.Clone(v)
				changed[key] = less
				copies = append(copies, changed)
			}
		}
	}
	return copies
}

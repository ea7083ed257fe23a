package e2e

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
)

// openAPISchema is as much of a server's own description of its types as it takes to list their fields.
type openAPISchema struct {
	Ref        string `json:"$ref"`
	Type       string
	Items      *openAPISchema
	Properties map[string]*openAPISchema
	Kinds      []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

type openAPISchemas map[string]*openAPISchema

func schemasOf(t *testing.T, server *apiserver.Server) openAPISchemas {
	t.Helper()
	var document struct{ Definitions openAPISchemas }
	assert.NilError(t, json.Unmarshal([]byte(server.Kubectl(t, "", "get", "--raw", "/openapi/v2").Must(t)), &document))
	return document.Definitions
}

func (s *openAPISchema) isObject() bool {
	return s.Properties["metadata"] != nil && strings.HasSuffix(s.Properties["metadata"].Ref, ".ObjectMeta")
}

func (all openAPISchemas) resolve(s *openAPISchema) *openAPISchema {
	if s.Ref != "" {
		return all[path.Base(s.Ref)]
	}
	return s
}

// objectsWithNewFields returns, for each field that only the recent server has in a type that both serve, an object
// that sets just that field and is named after it.
func objectsWithNewFields(recent, old openAPISchemas) map[string]any {
	objects := map[string]any{}
	for name, s := range recent {
		if old[name] == nil || !s.isObject() || len(s.Kinds) != 1 || strings.HasSuffix(s.Kinds[0].Kind, "Review") || s.Kinds[0].Kind == "TokenRequest" {
			continue
		}
		kind := s.Kinds[0]
		for field, o := range newFields(recent, old, s, old[name], nil) {
			o := o.(map[string]any)
			o["apiVersion"], o["kind"], o["metadata"] = path.Join(kind.Group, kind.Version), kind.Kind, map[string]any{"name": kind.Kind + field}
			objects[kind.Kind+field] = o
		}
	}
	return objects
}

func newFields(recent, old openAPISchemas, now, then *openAPISchema, open []*openAPISchema) map[string]any {
	now, then = recent.resolve(now), old.resolve(then)
	values := map[string]any{}
	if slices.Contains(open, now) {
		return values
	}
	open = append(open, now)
	if now.Items != nil && then.Items != nil {
		for field, value := range newFields(recent, old, now.Items, then.Items, open) {
			values[field] = []any{value}
		}
	}
	for key, property := range now.Properties {
		switch {
		case key == "status" || key == "metadata":
		case then.Properties[key] == nil:
			samples := map[string]any{"string": "a", "boolean": true, "integer": 1, "array": []any{map[string]any{}}, "object": map[string]any{}}
			values["."+key] = map[string]any{key: samples[recent.resolve(property).Type]}
		default:
			for field, value := range newFields(recent, old, property, then.Properties[key], open) {
				values["."+key+field] = map[string]any{key: value}
			}
		}
	}
	return values
}

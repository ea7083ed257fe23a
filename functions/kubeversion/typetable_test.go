package kubeversion

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/golden"
)

// After an upgrade of k8s.io/api, -update rewrites the table. Move the fields that it loses to typetable-extra.txt.
func TestTheTableOfTypesIsUpstreams(t *testing.T) {
	versions := map[string]string{"k8s.io/apimachinery/pkg/apis/meta/v1": "meta"}
	for kind, goType := range upstream() {
		versions[goType.PkgPath()] = kind.APIVersion
	}
	lines := map[string]string{}
	for _, goType := range upstream() {
		describe(goType, versions, lines)
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		text.WriteString(name + lines[name] + "\n")
	}
	file, err := filepath.Abs("typetable.txt")
	assert.NilError(t, err)
	golden.Assert(t, text.String(), file)
}

// describe adds the line of a type and those below it, and returns how a field refers to it.
func describe(goType reflect.Type, versions, lines map[string]string) string {
	switch goType.Kind() {
	case reflect.Pointer:
		return describe(goType.Elem(), versions, lines)
	case reflect.Slice, reflect.Map:
		below := describe(goType.Elem(), versions, lines)
		if below == "" {
			return ""
		}
		if goType.Kind() == reflect.Map {
			return eachValue + below
		}
		return eachItem + below
	}
	if goType.Kind() != reflect.Struct || reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return ""
	}
	name := cmp.Or(versions[goType.PkgPath()], strings.TrimPrefix(goType.PkgPath(), "k8s.io/api/")) + "." + goType.Name()
	if _, seen := lines[name]; !seen {
		lines[name] = ""
		lines[name] = describeFields(goType, versions, lines)
	}
	return name
}

func describeFields(goType reflect.Type, versions, lines map[string]string) string {
	var text strings.Builder
	_, isObject := goType.FieldByName("ObjectMeta")
	for field := range goType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous:
			text.WriteString(describeFields(field.Type, versions, lines))
		case name == "status" && isObject:
			text.WriteString(" status")
		default:
			text.WriteString(strings.TrimSuffix(" "+name+":"+describe(field.Type, versions, lines), ":"))
		}
	}
	return text.String()
}

package apicheck

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	strictjson "sigs.k8s.io/json"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// decode reads a value with the server's own decoder. That stops at the first fault and does not say in which item of a
// list it is, so a value that fails is gone through again, field by field.
func decode(value krm.Field, into any) []Fault {
	unknown, err := strictjson.UnmarshalStrict(value.JSON(), into, strictjson.DisallowUnknownFields)
	if err == nil && len(unknown) == 0 {
		return nil
	}
	return mismatches(value, reflect.TypeOf(into))
}

// isReadable reports whether decode has read all the fields that the type has.
func isReadable(faults []Fault) bool {
	return !slices.ContainsFunc(faults, func(f Fault) bool { return !f.IsUnknown })
}

// removedFields has the first minor release without each field that k8s.io/api has dropped.
var removedFields = map[string]int{
	"ObjectMeta.initializers": 16, "ObjectMeta.clusterName": 25, "ServiceSpec.ipFamily": 20, "ServiceSpec.topologyKeys": 22,
	"PodSpec.workloadRef": 36, "PodResourceClaim.source": 31, "VolumeResourceRequirements.claims": 29, "NetworkPolicy.status": 28,
}

// mismatches returns the parts of a value that do not fit a type. It quotes no value, since any may be a secret.
func mismatches(value krm.Field, t reflect.Type) []Fault {
	t = withoutPointer(t)
	var faults []Fault
	switch {
	case !value.Exists():
	case isLeaf(t):
		if strictjson.UnmarshalCaseSensitivePreserveInts(value.JSON(), reflect.New(t).Interface()) != nil {
			return wrongType(value, t)
		}
	case t.Kind() == reflect.Slice && value.IsList():
		for _, item := range value.Items() {
			faults = append(faults, mismatches(item, t.Elem())...)
		}
	case t.Kind() == reflect.Map && value.IsMap():
		for _, item := range value.Entries() {
			faults = append(faults, mismatches(item, t.Elem())...)
		}
	case t.Kind() == reflect.Struct && value.IsMap():
		fields := fieldsOf(t)
		for key, item := range value.Entries() {
			if known, ok := fields.byKey[key]; ok {
				faults = append(faults, mismatches(item, known.Type)...)
				continue
			}
			fault := unknownField(strings.TrimPrefix(value.Path()+"."+key, "."), key, t.Name(), slices.Sorted(maps.Keys(fields.byKey)))
			fault.Since = removedFields[t.Name()+"."+key]
			faults = append(faults, fault)
		}
	default:
		return wrongType(value, t)
	}
	return faults
}

func unknownField(path, key, owner string, known []string) Fault {
	advice := "remove it, or check its place and indentation"
	if i := slices.IndexFunc(known, func(meant string) bool { return diag.IsLikelyTypo(key, meant) }); i >= 0 {
		advice = "write " + known[i]
	}
	return Fault{Field: path, IsUnknown: true, Detail: "is not a field of " + owner + ", so the API server refuses it; " + advice}
}

func wrongType(value krm.Field, t reflect.Type) []Fault {
	var want string
	switch {
	case t == reflect.TypeFor[resource.Quantity]():
		want = "a quantity; write one such as 500m, 2 or 4Gi"
	case t == reflect.TypeFor[intstr.IntOrString]():
		want = "a whole number or text; correct it"
	case t == reflect.TypeFor[metav1.Time]():
		want = "a time; write one such as 2026-01-31T12:00:00Z"
	case t == reflect.TypeFor[[]byte]():
		want = "base64; encode it"
	case t.Kind() == reflect.String && !value.IsMap() && !value.IsList():
		want = "text; put it in quotes"
	case t.Kind() == reflect.String:
		want = "text; correct it"
	case t.Kind() == reflect.Bool:
		want = "true or false; write one of them, without quotes"
	case t.Kind() == reflect.Slice:
		want = "a list; start each item with a dash"
	case t.Kind() == reflect.Map || t.Kind() == reflect.Struct:
		want = "a map; check its indentation"
	default:
		want = "a whole number that fits the field; write one, without quotes"
	}
	return []Fault{{Field: value.Path(), Detail: "must be " + want}}
}

// TakesOnlyText reports whether the field at a path of a built-in kind is a string. Lists and their items take no step.
func TakesOnlyText(kind krm.Type, keys []string) bool {
	t := builtInTypes()[kind]
	if t == nil {
		t = reflect.TypeFor[metav1.PartialObjectMetadata]()
	}
	for _, key := range keys {
		switch known, ok := fieldsOf(t).byKey[key]; {
		case ok:
			t = withoutPointer(known.Type)
		case t.Kind() == reflect.Map:
			t = withoutPointer(t.Elem())
		default:
			return false
		}
		if t.Kind() == reflect.Slice && !isLeaf(t) {
			t = t.Elem()
		}
	}
	return t.Kind() == reflect.String || t == reflect.TypeFor[[]byte]()
}

func withoutPointer(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// isLeaf reports whether a type is read as a whole.
func isLeaf(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct, reflect.Slice, reflect.Map:
		return t == reflect.TypeFor[[]byte]() || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
	}
	return true
}

// structFields is the fields of a struct under their JSON keys, with those of the structs that it inlines.
type structFields struct {
	keys  []string
	byKey map[string]reflect.StructField
}

var fieldsByType driver.Memory

func fieldsOf(t reflect.Type) structFields {
	return driver.Remember(&fieldsByType, t, func() structFields {
		fields := structFields{byKey: map[string]reflect.StructField{}}
		if t.Kind() == reflect.Struct && !isLeaf(t) {
			fields.add(t, nil)
		}
		return fields
	})
}

func (s *structFields) add(t reflect.Type, index []int) {
	for f := range t.Fields() {
		f.Index = slices.Concat(index, f.Index)
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if key == "" && f.Anonymous {
			s.add(f.Type, f.Index)
		} else if key != "" && key != "-" {
			s.keys = append(s.keys, key)
			s.byKey[key] = f
		}
	}
}

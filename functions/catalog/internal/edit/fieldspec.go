package edit

import (
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/utils"

	"github.com/specialize/specialize/lib/krm"
)

// FieldSpec is a path in the objects of some kinds. An empty group, version or kind stands for any.
type FieldSpec struct {
	Group, Version, Kind string
	// Path has its keys apart by slashes. A list on the way stands for each of its items, and may be marked with [].
	Path string
	// Create is true if the field counts even where it is absent.
	Create bool
}

// ReadFieldSpecs returns the specs that a functionConfig lists under any of the keys.
func ReadFieldSpecs(config krm.Field, keys ...string) []FieldSpec {
	var specs []FieldSpec
	for _, key := range keys {
		for _, item := range config.Get(key).Items() {
			item.Only("group", "version", "kind", "path", "create")
			spec := FieldSpec{
				Group: item.Get("group").Text(), Version: item.Get("version").Text(), Kind: item.Get("kind").Text(),
				Path: strings.Trim(item.Get("path").Text(), "/"), Create: item.Get("create").Bool(),
			}
			if spec.Path == "" {
				item.Get("path").Failf("is missing; give a path such as spec/template/metadata/labels")
				continue
			}
			specs = append(specs, spec)
		}
	}
	return specs
}

// Find returns the fields of an object that the spec names.
func (s FieldSpec) Find(o *krm.Object) []krm.Field {
	fits := func(want, have string) bool { return want == "" || want == have }
	if t := o.Type(); !fits(s.Kind, t.Kind) || !fits(s.Group, t.Group()) || !fits(s.Version, path.Base(t.APIVersion)) {
		return nil
	}
	return s.follow(nil, o.Root(), utils.PathSplitter(s.Path, "/"))
}

func (s FieldSpec) follow(found []krm.Field, f krm.Field, steps []string) []krm.Field {
	switch {
	case f.IsList():
		for _, item := range f.Items() {
			found = s.follow(found, item, steps)
		}
	case !f.Exists() && !s.Create:
	case len(steps) == 0:
		found = append(found, f)
	default:
		key, isList := strings.CutSuffix(steps[0], "[]")
		if next := f.Get(key); next.Exists() || !isList {
			found = s.follow(found, next, steps[1:])
		}
	}
	return found
}

// Put sets strings in the map at a field, and keeps its other keys.
func Put(f krm.Field, pairs map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		f.Get(key).Set(krm.Str(pairs[key]))
	}
}

package kubeversion

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// The values of the setting validation, other than the default.
const (
	warnOnly     = "warn"
	noValidation = "off"
)

// checkValidity reports the fields of a built-in object that its version does not have, and those that it must have.
// It sees the object after its conversion.
func (f *fitting) checkValidity() {
	t := f.object.Type()
	root := apiTypes()[t.APIVersion+"."+t.Kind]
	if root == nil || f.Validation == noValidation || f.patches[f.object.Path] {
		return
	}
	f.checkValue(f.object.Root(), root, nil)
}

// checkValue checks a map. way holds the keys that lead to it, without the positions in lists.
func (f *fitting) checkValue(value krm.Field, t *apiType, way []string) {
	if !value.IsMap() {
		return
	}
	for key, below := range value.Entries() {
		field, known := t.fields[key]
		switch {
		case known && f.target < field.gone:
			f.checkParts(below, field, append(way, key))
		case known:
			f.reportInvalid(below, "was removed in Kubernetes %s; take it out", field.gone)
		case key == "sops" && len(way) == 0: // Flux takes it out as it decrypts
		case f.target > newestFields:
			f.warn(below, "is not a field up to Kubernetes %s, where these tables end; check that %s has it", newestFields, f.target)
		default:
			f.reportInvalid(below, "is not a field of %s in %s; %s", f.id.Kind, f.object.Type().APIVersion, f.adviceFor(t, append(way, key)))
		}
	}
	// Older servers do not validate a whole object inside another, such as a StatefulSet's claim.
	if _, isObject := t.fields["apiVersion"]; isObject && len(way) > 0 && t.fields["metadata"].of != "" {
		return
	}
	for _, required := range t.required {
		f.checkRequired(value, required)
	}
}

func (f *fitting) checkParts(value krm.Field, field apiField, way []string) {
	t := apiTypes()[field.of]
	switch {
	case t == nil:
	case field.isList && value.IsList():
		for _, item := range value.Items() {
			f.checkValue(item, t, way)
		}
	case field.isMap && value.IsMap():
		for _, item := range value.Entries() {
			f.checkValue(item, t, way)
		}
	case !field.isList && !field.isMap:
		f.checkValue(value, t, way)
	}
}

// checkRequired reports the first step of a dotted path that is missing.
func (f *fitting) checkRequired(value krm.Field, required string) {
	for key := range strings.SplitSeq(required, ".") {
		if !value.IsMap() {
			return
		}
		value = value.Get(key)
		if !value.Exists() {
			f.reportInvalid(value, "is missing, and %s requires it; add it%s, or for a partial object set validation=warn", f.object.Type().APIVersion, requiredAdvice(key))
			return
		}
	}
}

// requiredAdvice says what the fields meant that were optional in a beta.
func requiredAdvice(key string) string {
	switch key {
	case "pathType":
		return " (v1beta1 took ImplementationSpecific)"
	case "selector":
		return " (the betas took the pod template's labels)"
	}
	return ""
}

func (f *fitting) reportInvalid(at krm.Field, format string, args ...any) {
	if f.Validation == warnOnly {
		f.warn(at, format, args...)
	} else {
		f.fail(at, format, args...)
	}
}

// adviceFor says what to do about an unknown field of a type.
func (f *fitting) adviceFor(t *apiType, way []string) string {
	key := way[len(way)-1]
	for _, meant := range slices.Sorted(maps.Keys(t.fields)) {
		if diag.IsLikelyTypo(key, meant) {
			return "write " + meant
		}
	}
	l, _, _ := lineageOf(f.id.Type)
	other, found := l.newest(func(a api) bool { return hasField(a.version, f.id.Kind, way) })
	if found && other.version != f.id.APIVersion {
		return "it belongs to " + other.version + ", so either write the whole object for that version, which is then converted, or finish the move"
	}
	return "remove it, or check its place and indentation"
}

// hasField reports whether a version of a kind has the field at the end of the way.
func hasField(apiVersion, kind string, way []string) bool {
	if apiVersion == oldestAutoscaler {
		return isOldMetricKey(way[len(way)-1])
	}
	t := apiTypes()[apiVersion+"."+kind]
	for _, key := range way {
		if t == nil {
			return false
		}
		field, known := t.fields[key]
		if !known {
			return false
		}
		t = apiTypes()[field.of]
	}
	return true
}

// patchFiles returns the files that a package's kustomizations use as patches. Their objects are not whole.
func patchFiles(pkg *krm.Package) map[string]bool {
	files := map[string]bool{}
	const apiVersion = "kustomize.config.k8s.io/v1beta1"
	for _, o := range pkg.Of(krm.Type{APIVersion: apiVersion, Kind: "Kustomization"}, krm.Type{APIVersion: apiVersion, Kind: "Component"}) {
		names := o.Get("patchesStrategicMerge").Strings()
		for _, patch := range o.Get("patches").Items() {
			if patch.IsMap() {
				patch = patch.Get("path")
			}
			names = append(names, patch.Text())
		}
		for _, name := range names {
			files[path.Join(path.Dir(o.Path), name)] = true
		}
	}
	return files
}

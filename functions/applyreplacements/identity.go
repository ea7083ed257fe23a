package applyreplacements

import "github.com/specialize/specialize/lib/krm"

// flawIn says why no host could read the object, or returns "" if any can.
func flawIn(o *krm.Object) string {
	isSingle := func(f krm.Field) bool { return !f.IsMap() && !f.IsList() }
	for _, key := range []string{"apiVersion", "kind"} {
		if f := o.Get(key); !isSingle(f) || f.Text() == "" {
			return key + " must be a word"
		}
	}
	metadata := o.Get("metadata")
	if metadata.Exists() && !metadata.IsMap() {
		return "metadata must be a map"
	}
	for _, key := range []string{"name", "namespace"} {
		if f := metadata.Get(key); !isSingle(f) {
			return f.Path() + " must be a single value"
		}
	}
	for _, key := range []string{"labels", "annotations"} {
		if f := metadata.Get(key); f.Exists() && !f.IsMap() {
			return f.Path() + " must be a map"
		}
		for _, f := range metadata.Get(key).Entries() {
			if !isSingle(f) {
				return f.Path() + " must be a single value"
			}
		}
	}
	return ""
}

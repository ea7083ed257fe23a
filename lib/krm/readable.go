package krm

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Flaw says why no host could read the object, or returns "" if any can.
func Flaw(o *Object) string {
	isSingle := func(f Field) bool { return !f.IsMap() && !f.IsList() }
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

// EditChecked calls edit, and returns an error if that has given the object a flaw.
func EditChecked(o *Object, edit func()) error {
	before := Problem{Object: o.ID(), File: o.Path}
	wasSound := Flaw(o) == ""
	edit()
	if flaw := Flaw(o); wasSound && flaw != "" {
		before.Detail = "would be unreadable, because its " + flaw + "; correct the step's config"
		return &before
	}
	return nil
}

// IsStepPath reports whether a file that a step names lies within its package, where a run reads objects.
func IsStepPath(file string) bool {
	file = path.Clean(file)
	if !fs.ValidPath(file) || strings.ContainsAny(file, "\\:") {
		return false
	}
	folder, name := path.Split(file)
	if strings.Contains("/"+folder, "/.") {
		return false
	}
	return name == "Kptfile" || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

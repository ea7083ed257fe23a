package hypernode

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// The annotations that list what was added to a workload and to a pod template, so that a later run can take it back.
const (
	placedKey    = "specialize.krm/placed"
	podPlacedKey = "specialize.krm/pod-placed"
)

// edits is the fields to set, by name. A name is a dotted path below the spec, or with a slash an annotation's key. A key
// of another map follows that map's whole path and a colon.
type edits map[string]krm.Value

// labelField returns the name of one of a workload's labels.
func labelField(key string) string { return "metadata.labels:" + key }

// target is a workload or one of its pod templates.
type target interface {
	field(name string) krm.Field
	set(name string, value krm.Value)
	remove(name string)
	recordKey() string
}

// addedTo returns the names of the fields that an earlier run has set.
func addedTo(t target) []string {
	return strings.FieldsFunc(t.field(t.recordKey()).Text(), func(r rune) bool { return r == ',' })
}

// authors returns a field if the workload's author has set it, and otherwise one that does not exist.
func authors(t target, name string) krm.Field {
	if slices.Contains(addedTo(t), name) {
		return krm.Field{}
	}
	return t.field(name)
}

// fillIn gives a field of the workload a value, unless that is empty or the author has given one.
func (w *workloadObject) fillIn(name, value string) {
	if value != "" && !authors(workloadTarget{w.Object}, name).Exists() {
		w.edits[name] = krm.Str(value)
	}
}

// apply sets the fields, and records those that the author had not set.
func (e edits) apply(t target) error {
	earlier := addedTo(t)
	for _, name := range earlier {
		if _, wanted := e[name]; !wanted {
			t.remove(name)
		}
	}
	var added []string
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(e)) {
		switch f := t.field(name); {
		case !f.Exists() || slices.Contains(earlier, name):
			t.set(name, e[name])
			added = append(added, name)
		case !f.Equal(e[name]):
			errs = append(errs, f.Errorf("is %s, and the workload's %s or %s needs it otherwise; remove one of them", f.JSON(), keepKey, preferKey))
		}
	}
	if len(added) > 0 {
		t.set(t.recordKey(), krm.Str(strings.Join(added, ",")))
	} else if len(earlier) > 0 {
		t.remove(t.recordKey())
	}
	return errors.Join(errs...)
}

func isAnnotation(name string) bool { return strings.Contains(name, "/") }

type workloadTarget struct{ *krm.Object }

func (workloadTarget) path(name string) []string {
	if holder, key, found := strings.Cut(name, ":"); found {
		return append(strings.Split(holder, "."), key)
	}
	if isAnnotation(name) {
		return []string{"metadata", "annotations", name}
	}
	return strings.Split("spec."+name, ".")
}

func (w workloadTarget) field(name string) krm.Field      { return w.Get(w.path(name)...) }
func (w workloadTarget) set(name string, value krm.Value) { w.field(name).Set(value) }
func (w workloadTarget) remove(name string)               { workload.Remove(w.Root(), w.path(name)...) }
func (workloadTarget) recordKey() string                  { return placedKey }

type podTarget struct{ workload.Pod }

func (p podTarget) field(name string) krm.Field {
	if isAnnotation(name) {
		return p.Annotation(name)
	}
	return p.Spec.Get(name)
}

func (p podTarget) set(name string, value krm.Value) {
	if isAnnotation(name) {
		p.SetAnnotation(name, value)
	} else {
		p.Spec.Get(name).Set(value)
	}
}

func (p podTarget) remove(name string) {
	if isAnnotation(name) {
		p.SetAnnotation(name, krm.Value{})
	} else if p.HasOwnSpec() {
		p.Spec.Delete(name)
	}
}

func (podTarget) recordKey() string { return podPlacedKey }

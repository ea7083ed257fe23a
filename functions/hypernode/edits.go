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

// edits is the fields to set, by name. A name with a slash is an annotation's key, and any other is a dotted path below
// the spec.
type edits map[string]krm.Value

// target is a workload or one of its pod templates.
type target interface {
	field(name string) krm.Field
	set(name string, value krm.Value)
	remove(name string)
	recordKey() string
}

// apply sets the fields, and records those that the author had not set.
func (e edits) apply(t target) error {
	earlier := strings.FieldsFunc(t.field(t.recordKey()).Text(), func(r rune) bool { return r == ',' })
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
	} else {
		p.Spec.Delete(name)
	}
}

func (podTarget) recordKey() string { return podPlacedKey }

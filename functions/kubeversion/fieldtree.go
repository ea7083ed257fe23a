package kubeversion

import (
	"cmp"
	"strings"
	"sync"

	"github.com/specialize/specialize/lib/krm"
)

const eachItem, eachValue = "[]", "*"

// fieldTree is the table of fields arranged by path, so that an object is walked once however many rows there are.
type fieldTree struct {
	rows  []*newField
	below map[string]*fieldTree
}

// podBranch is the branch that starts at a pod's spec, in whatever kind.
const podBranch = "PodSpec"

// fieldTrees has a branch for each built-in kind, and podBranch.
var fieldTrees = sync.OnceValue(func() *fieldTree {
	top := &fieldTree{}
	either := func(kinds string) string { return strings.ReplaceAll(kinds, " ", "|") + "." }
	for kinds, rows := range kindFields() {
		top.add(either(kinds), rows)
	}
	top.add("Job.spec.", jobFields())
	top.add("CronJob.spec.jobTemplate.spec.", jobFields())

	volume, podSpec, schema := (&fieldTree{}).add("", volumeFields()), (&fieldTree{}).add("", podFields()), (&fieldTree{}).add("", schemaFields())
	top.link("PersistentVolume|PersistentVolumeClaim", "spec", volume)
	top.link("StatefulSet.spec.volumeClaimTemplates[]", "spec", volume)
	top.link("VolumeAttachment.spec.source", "inlineVolumeSpec", volume)
	podSpec.link("volumes[].ephemeral.volumeClaimTemplate", "spec", volume)
	top.link("", podBranch, podSpec)
	top.link("CustomResourceDefinition.spec.validation", "openAPIV3Schema", schema)
	top.link("CustomResourceDefinition.spec.versions[].schema", "openAPIV3Schema", schema)
	schema.link("properties", eachValue, schema)
	schema.link("", "items", schema)
	schema.link("", "additionalProperties", schema)
	return top
})

func (t *fieldTree) add(prefix string, rows []newField) *fieldTree {
	for i, row := range rows {
		for _, end := range t.grow(prefix + row.path) {
			end.rows = append(end.rows, &rows[i])
		}
	}
	return t
}

func (t *fieldTree) link(path, key string, to *fieldTree) {
	for _, end := range t.grow(path) {
		end.child(key)
		end.below[key] = to
	}
}

// grow returns the branches at which a path ends, and makes those that are missing.
func (t *fieldTree) grow(path string) []*fieldTree {
	ends := []*fieldTree{t}
	for step := range strings.FieldsFuncSeq(strings.ReplaceAll(path, eachItem, "."+eachItem), func(r rune) bool { return r == '.' }) {
		var next []*fieldTree
		for _, end := range ends {
			for key := range strings.SplitSeq(step, "|") {
				next = append(next, end.child(key))
			}
		}
		ends = next
	}
	return ends
}

func (t *fieldTree) child(key string) *fieldTree {
	if t.below == nil {
		t.below = map[string]*fieldTree{}
	}
	if t.below[key] == nil {
		t.below[key] = &fieldTree{}
	}
	return t.below[key]
}

// hit is a field of an object that the table has a row for.
type hit struct {
	row           *newField
	parent, value krm.Field
	// key is the field's own key, and list that of the nearest list around it.
	key, list string
}

func (h hit) remove() { h.parent.Delete(h.key) }

// walk offers take each row for the fields below h, until it takes one. It goes no deeper into a field that is taken.
func (t *fieldTree) walk(h hit, take func(hit) bool) {
	for _, h.row = range t.rows {
		if take(h) {
			return
		}
	}
	switch {
	case h.value.IsList() && t.below[eachItem] != nil:
		for _, item := range h.value.Items() {
			t.below[eachItem].walk(hit{parent: h.value, value: item, list: h.key}, take)
		}
	case h.value.IsMap() && t.below != nil:
		every := t.below[eachValue]
		for key, value := range h.value.Entries() {
			if next := cmp.Or(every, t.below[key]); next != nil {
				next.walk(hit{parent: h.value, value: value, key: key, list: h.list}, take)
			}
		}
	}
}

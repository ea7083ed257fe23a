package krm

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// FieldChange is one field that differs. Old or New may not exist. A null counts as absent, as it does for Kubernetes.
type FieldChange struct {
	Path     FieldPath
	Old, New Field
}

// FieldPath leads from the top of an object to a field.
type FieldPath []PathStep

// PathStep is a map's key, or the index of a list's item.
type PathStep struct {
	Key    string
	IsItem bool
	// Name is the name that a list's item has, if any.
	Name string
}

// String gives a path such as spec.interfaces[n3].ipv4.
func (p FieldPath) String() string {
	var text strings.Builder
	for _, step := range p {
		switch {
		case step.IsItem || strings.ContainsAny(step.Key, "./: "):
			text.WriteString("[" + cmp.Or(step.Name, step.Key) + "]")
		case text.Len() > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

// DiffFields returns the deepest fields that differ. A list whose items were added, removed or reordered is one change.
func DiffFields(old, now Field) []FieldChange { return appendChanges(nil, nil, old, now) }

func appendChanges(changes []FieldChange, at FieldPath, old, now Field) []FieldChange {
	at = slices.Clip(at)
	switch {
	case old.IsMap() && now.IsMap():
		added := maps.Collect(now.Entries())
		for key, value := range old.Entries() {
			other, kept := added[key]
			if !kept {
				other = now.Get(key)
			}
			delete(added, key)
			changes = appendChanges(changes, append(at, PathStep{Key: key}), value, other)
		}
		for _, key := range slices.Sorted(maps.Keys(added)) {
			changes = appendChanges(changes, append(at, PathStep{Key: key}), Field{}, added[key])
		}
	case old.IsList() && now.IsList() && slices.EqualFunc(old.Items(), now.Items(), func(a, b Field) bool { return nameOf(a) == nameOf(b) }):
		others := now.Items()
		for i, item := range old.Items() {
			changes = appendChanges(changes, append(at, PathStep{Key: strconv.Itoa(i), IsItem: true, Name: nameOf(item)}), item, others[i])
		}
	case !old.Equal(now.Copy()):
		changes = append(changes, FieldChange{Path: at, Old: old, New: now})
	}
	return changes
}

func nameOf(item Field) string {
	if !item.IsMap() || !item.Get("name").IsString() {
		return ""
	}
	return item.Get("name").Text()
}

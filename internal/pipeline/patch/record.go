package patch

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Porch renders its own output again and again. So a package keeps a record of what each stage has replaced, and the
// next render first puts that back.

func recordType() krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: "PatchRecord"} }

// Matched returns the names of the patches that matched an object in the package's last render.
func Matched(pkg *krm.Package) []string {
	var names []string
	for _, record := range pkg.Of(recordType()) {
		for _, stage := range record.Get("spec").Entries() {
			names = append(names, stage.Get("matched").Strings()...)
		}
	}
	return names
}

// record writes down what the application has done.
func (a *application) record(pkg *krm.Package, stage Stage) {
	if a.matched == nil {
		return
	}
	relative := func(o *krm.Object) krm.Value { return krm.Str(strings.TrimPrefix(o.Path, pkg.Dir+"/")) }
	var changed []krm.Value
	for _, o := range a.objects {
		original := a.originals[o]
		if original == nil {
			continue
		}
		// A field that was put back stands last in its map, which must not change the next record.
		changes := krm.DiffFields(original.Root(), o.Root())
		slices.SortStableFunc(changes, func(a, b krm.FieldChange) int { return strings.Compare(a.Path.String(), b.Path.String()) })
		fields := krm.SeqOf(changes, func(c krm.FieldChange) krm.Value {
			entry := krm.Map().With("path", krm.SeqOf(c.Path, func(s krm.PathStep) krm.Value { return krm.Str(s.Key) }).Flow()).With("old", c.Old.Copy())
			if !c.New.IsMap() && !c.New.IsList() {
				entry.With("new", c.New.Copy())
			}
			return entry
		})
		changed = append(changed, krm.Map().With("file", relative(o)).With("kind", krm.Str(o.Type().Kind)).With("name", krm.Str(o.Name())).
			With("position", krm.Int(slices.Index(ofKindInFile(a.objects, o.Path, o.Type().Kind), o))).With("fields", fields))
	}
	deleted := krm.SeqOf(a.deleted, func(o *krm.Object) krm.Value {
		return krm.Map().With("file", relative(o)).With("object", o.Root().Copy())
	})

	records := pkg.Of(recordType())
	if records == nil {
		records = append(records, krm.New(recordType(), "patched").SetAnnotation(krm.LocalConfig, "true"))
		records[0].Path = "patch-record.yaml"
		pkg.Add(records[0])
	}
	records[0].Get("spec", string(stage)).Set(krm.Map().With("matched", krm.SeqOf(a.matched, krm.Str)).
		With("changed", krm.Seq(changed...).OrAbsent()).With("deleted", deleted.OrAbsent()))
}

func ofKindInFile(objects []*krm.Object, file, kind string) []*krm.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *krm.Object) bool { return o.Path != file || o.Type().Kind != kind || isMachinery(o) })
}

// undo puts back what the patches of a stage replaced in the last render.
func undo(list *krm.List, pkg *krm.Package, stage Stage) {
	for _, record := range pkg.Of(recordType()) {
		done := record.Get("spec", string(stage))
		for _, entry := range done.Get("changed").Items() {
			if o := find(list, pkg, entry); o != nil {
				for _, change := range entry.Get("fields").Items() {
					restore(o.Root(), change)
				}
			}
		}
		for _, entry := range done.Get("deleted").Items() {
			o := krm.NewFrom(entry.Get("object").Copy())
			o.Path = path.Join(pkg.Dir, entry.Get("file").Text())
			// An update from the blueprint may have brought it back already.
			if !slices.ContainsFunc(list.Items(), func(other *krm.Object) bool { return other.ID() == o.ID() }) {
				list.Add(o)
			}
		}
		record.Get("spec").Delete(string(stage))
		if record.Get("spec").Len() == 0 {
			record.Remove()
		}
	}
}

// find returns the object of a record's entry. The pipeline may have renamed it, and then its place in its file tells.
func find(list *krm.List, pkg *krm.Package, entry krm.Field) *krm.Object {
	candidates := ofKindInFile(list.Items(), path.Join(pkg.Dir, entry.Get("file").Text()), entry.Get("kind").Text())
	named := slices.DeleteFunc(slices.Clone(candidates), func(o *krm.Object) bool { return o.Name() != entry.Get("name").Text() })
	if len(named) == 1 {
		return named[0]
	}
	if position := entry.Get("position").Int(); position >= 0 && position < len(candidates) {
		return candidates[position]
	}
	return nil
}

// restore gives a field its old value. A single value that is no longer the patch's has been set by a later step or by
// an update of the blueprint, and stays.
func restore(root, change krm.Field) {
	field, found := placeOf(root, change)
	if patched := change.Get("new"); found && (!patched.Exists() || field.Equal(patched.Copy())) {
		field.Set(change.Get("old").Copy())
	}
}

// placeOf returns the field that a recorded change is about, unless its list has lost that item.
func placeOf(field, change krm.Field) (krm.Field, bool) {
	for _, key := range change.Get("path").Strings() {
		if !field.IsList() {
			field = field.Get(key)
			continue
		}
		index, err := strconv.Atoi(key)
		if err != nil || index < 0 || index >= field.Len() {
			return field, false
		}
		field = field.Items()[index]
	}
	return field, true
}

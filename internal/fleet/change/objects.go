package change

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/lib/krm"
)

// objectKey tells the objects of one cluster apart. An object can move to another package or version and stay the same.
type objectKey struct {
	cluster string
	id      krm.ID
}

func keyOf(name Name, o *krm.Object) objectKey {
	id := o.ID()
	id.APIVersion = id.Group()
	return objectKey{cmp.Or(name.Cluster, name.Package), id}
}

// compareObjects lists the edits to the packages that stay. pairs has the successor of each.
func compareObjects(old, now *Snapshot, pairs map[*Package]*Package) List {
	had, has := map[objectKey]*krm.Object{}, map[objectKey]bool{}
	for _, before := range old.Packages {
		for _, o := range before.Objects {
			had[keyOf(cmp.Or(pairs[before], before).Name, o)] = o
		}
	}
	for _, after := range now.Packages {
		for _, o := range after.Objects {
			has[keyOf(after.Name, o)] = true
		}
	}
	var list List
	known := map[[2]*krm.Object]List{} // sites share their objects, and so the work
	for _, before := range old.sorted() {
		after := pairs[before]
		if after == nil || before.HasVariant != after.HasVariant {
			continue
		}
		gone := slices.DeleteFunc(slices.Clone(before.Objects), func(o *krm.Object) bool { return has[keyOf(after.Name, o)] })
		var come []*krm.Object
		for _, o := range after.Objects {
			former := had[keyOf(after.Name, o)]
			if former == nil {
				come = append(come, o)
				continue
			}
			pair := [2]*krm.Object{former, o}
			if _, done := known[pair]; !done {
				known[pair] = edits(former, o)
			}
			list = append(list, named(after.Name, known[pair])...)
		}
		list = append(list, named(after.Name, replacements(gone, come))...)
	}
	return list
}

func named(name Name, list List) List {
	list = slices.Clone(list)
	for i := range list {
		list[i].Name = name
	}
	return list
}

// replacements pairs the objects that go with those of their kind that come. The others are removed or added.
func replacements(gone, come []*krm.Object) List {
	var list List
	for _, o := range gone {
		i := replacementOf(o, gone, come)
		if i < 0 {
			list = append(list, Change{Sort: sortOfEdit(o, ""), Object: o.ID(), Old: "the object"})
			continue
		}
		list = append(list, Change{Sort: Recreated, Object: o.ID(), New: come[i].String()})
		list = append(list, slices.DeleteFunc(edits(o, come[i]), func(c Change) bool { return c.Field == "metadata.name" || c.Field == "metadata.namespace" })...)
		come = slices.Delete(come, i, i+1)
	}
	for _, o := range come {
		list = append(list, Change{Sort: sortOfEdit(o, ""), Object: o.ID(), New: "the object"})
	}
	return list
}

// replacementOf returns the index of the object with o's name in another namespace, or else of the most alike. Where
// more objects of a kind go than come, or the reverse, only the name or an equal spec can tell.
func replacementOf(o *krm.Object, gone, come []*krm.Object) int {
	if sortOfEdit(o, "") == Follows {
		return -1
	}
	alike := func(other *krm.Object) bool { return other.Is(o.Type()) }
	if i := slices.IndexFunc(come, func(other *krm.Object) bool { return alike(other) && other.Name() == o.Name() }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(come, func(other *krm.Object) bool {
		return alike(other) && o.Get("spec").Exists() && other.Get("spec").Equal(o.Get("spec").Copy())
	}); i >= 0 {
		return i
	}
	after := gone[slices.Index(gone, o):]
	if len(krm.NewList("", after...).Of(o.Type())) == len(krm.NewList("", come...).Of(o.Type())) {
		return slices.IndexFunc(come, alike)
	}
	return -1
}

// sortOfEdit tells the copy of a peer from a package's own content.
func sortOfEdit(o *krm.Object, field string) Sort {
	isCopy := nephio.Config.Is(o) && nephio.OwnerOf(o).Is(nephio.Dependency)
	if isCopy && (field == "" || strings.HasPrefix(field, "spec.config")) || o.Is(siteplan.Type()) && strings.HasPrefix(field, "spec.peers") {
		return Follows
	}
	return Edited
}

// edits lists the fields in which two versions of an object differ.
func edits(old, now *krm.Object) List {
	var list List
	isSecret := now.Type().Kind == "Secret"
	for _, c := range krm.DiffFields(old.Root(), now.Root()) {
		for _, change := range withinText(c) {
			edit := Change{Object: now.ID(), Field: change.Path.String(), Old: textOf(change.Old), New: textOf(change.New)}
			edit.Sort = sortOfEdit(now, edit.Field)
			if isSecret && change.Path[0].Key != "metadata" { // a diff is posted where more people read than may see a Secret
				edit.Old, edit.New = hidden(edit.Old), hidden(edit.New)
			}
			if edit.Field != "spec.packageContext.data."+porch.DigestKey {
				list = append(list, edit)
			}
		}
	}
	return list
}

func hidden(text string) string {
	if text == "" {
		return ""
	}
	return "(hidden)"
}

// withinText narrows a change to a long text: to the fields that differ in JSON, such as a CNI's config, and otherwise
// to the lines that differ.
func withinText(c krm.FieldChange) []krm.FieldChange {
	if !c.Old.IsString() || !c.New.IsString() {
		return []krm.FieldChange{c}
	}
	hold := func(value krm.Value) krm.Field { return krm.NewFrom(krm.Map().With("value", value)).Get("value") }
	old, oldErr := krm.ValueOf(json.RawMessage(c.Old.Text()))
	now, newErr := krm.ValueOf(json.RawMessage(c.New.Text()))
	if oldErr == nil && newErr == nil && hold(old).IsMap() {
		inner := krm.DiffFields(hold(old), hold(now))
		for i := range inner {
			inner[i].Path = slices.Concat(c.Path, inner[i].Path)
		}
		if inner != nil {
			return inner
		}
	}
	before, after := strings.Split(c.Old.Text(), "\n"), strings.Split(c.New.Text(), "\n")
	for len(before) > 1 && len(after) > 1 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 1 && len(after) > 1 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	c.Old, c.New = hold(krm.Str(strings.Join(before, "\n"))), hold(krm.Str(strings.Join(after, "\n")))
	return []krm.FieldChange{c}
}

// textOf returns a value as a reader would type it. A string that looks like something else keeps its quotes.
func textOf(field krm.Field) string {
	switch {
	case !field.Exists():
		return ""
	case field.IsString() && field.Text() != "" && !json.Valid([]byte(field.Text())):
		return field.Text()
	}
	return string(field.JSON())
}

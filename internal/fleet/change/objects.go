package change

import (
	"cmp"
	"slices"

	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/lib/krm"
)

// objectKey tells the objects of one cluster apart. An object can move to another package or version and stay the same.
type objectKey struct {
	cluster string
	id      krm.ID
}

func keyOf(name Name, o *krm.Object) objectKey {
	id := o.ID()
	if id.Namespace != "" && kubeapi.ScopeOf(id.Type) == kubeapi.ClusterWide { // which the server ignores
		id.Namespace = ""
	}
	id.APIVersion = id.Group()
	return objectKey{cmp.Or(name.Cluster, name.Package), id}
}

// compareObjects gives one change for each object that differs, except those that come with a new package. successors has
// what becomes of each old package, which is nil for one that is removed.
func compareObjects(old, now *Snapshot, successors map[*Package]*Package, renames Renames) List {
	nameOf := func(before *Package) Name {
		if after := successors[before]; after != nil {
			return after.Name
		}
		return Name{renames.Packages.Of(before.Name.Cluster), before.Name.Package}
	}
	had, stays := map[objectKey]*krm.Object{}, map[objectKey]bool{}
	for _, before := range old.Packages {
		for _, o := range before.Objects {
			if before.HasFiles == cmp.Or(successors[before], before).HasFiles { // a variant shows no objects to compare with
				had[keyOf(nameOf(before), o.Object)] = o.Object
			}
		}
	}
	var list List
	come := map[*Package][]state.Object{}
	for _, after := range now.sorted() {
		for _, o := range after.Objects {
			key := keyOf(after.Name, o.Object)
			former := had[key]
			if former == nil {
				come[after] = append(come[after], o)
				continue
			}
			stays[key] = true
			if !former.SameAs(o.Object) {
				list = append(list, Change{Sort: Edited, Name: after.Name, Object: o.ID(), File: o.File, Before: former, After: o.Object})
			}
		}
	}
	for _, before := range old.sorted() {
		after := successors[before]
		if after != nil && after.HasFiles != before.HasFiles {
			continue
		}
		gone := slices.DeleteFunc(slices.Clone(before.Objects), func(o state.Object) bool { return stays[keyOf(nameOf(before), o.Object)] })
		if after != nil {
			list = append(list, replacements(after.Name, gone, come[after])...)
			continue
		}
		for _, o := range gone {
			list = append(list, Change{Sort: WithPackage, Name: nameOf(before), Object: o.ID(), File: o.File, Before: o.Object})
		}
	}
	slices.SortStableFunc(list, func(a, b Change) int { return compareNames(a.Name, b.Name) })
	return list
}

// replacements pairs the objects that go with those of their kind that come. The others are removed or added.
func replacements(name Name, gone, come []state.Object) List {
	var list List
	for i, o := range gone {
		c := Change{Sort: Edited, Name: name, Object: o.ID(), File: o.File, Before: o.Object, Old: "the object"}
		if j := replacementOf(gone[i:], come); j >= 0 {
			c.Sort, c.After, c.Old, c.New = Recreated, come[j].Object, "", come[j].String()
			come = slices.Delete(come, j, j+1)
		}
		list = append(list, c)
	}
	for _, o := range come {
		list = append(list, Change{Sort: Edited, Name: name, Object: o.ID(), File: o.File, After: o.Object, New: "the object"})
	}
	return list
}

// replacementOf returns the index of the object that takes the place of the first that goes: one with its name in another
// namespace, or else the most alike. Where more objects of a kind go than come, or the reverse, only the name or an equal
// spec can tell.
func replacementOf(gone, come []state.Object) int {
	o := gone[0]
	isAnother := func(other state.Object) bool { return !other.Is(o.Type()) }
	alike := slices.DeleteFunc(slices.Clone(come), isAnother)
	if len(alike) == 0 || sortOfEdit(o.Object, "") == Follows {
		return -1
	}
	i := slices.IndexFunc(alike, func(other state.Object) bool { return other.Name() == o.Name() })
	if spec := o.Get("spec"); i < 0 && spec.Exists() {
		want := spec.Copy()
		i = slices.IndexFunc(alike, func(other state.Object) bool { return other.Get("spec").Equal(want) })
	}
	if i < 0 && len(alike) != len(slices.DeleteFunc(slices.Clone(gone), isAnother)) {
		return -1
	}
	return slices.Index(come, alike[max(i, 0)])
}

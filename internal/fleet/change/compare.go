package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Compare returns what differs between two snapshots.
func Compare(old, now *Snapshot, renames Renames) List {
	var list List
	succeeded, pairs := map[Name]bool{}, map[*Package]*Package{}
	for _, before := range old.sorted() {
		after := now.Packages[before.Name]
		if after == nil {
			after = successorOf(before, old, now, renames)
		}
		list = append(list, orphaned(before, renames.successor(before.Name).Cluster, now)...)
		if after == nil {
			list = append(list, Change{Sort: Removed, Name: before.Name})
			continue
		}
		succeeded[after.Name], pairs[before] = true, after
		list = append(list, comparePackages(before, after, renames)...)
	}
	for _, after := range now.sorted() {
		if !succeeded[after.Name] {
			list = append(list, Change{Sort: Added, Name: after.Name})
		}
	}
	list = append(list, compareObjects(old, now, pairs)...)
	list = append(list, comparePlans(old.Plans, now.Plans, renames)...)
	list.Sort()
	return list
}

// successorOf returns the package that a rename puts in the place of one that is gone, or nil. One that was there
// before counts only if it has the values, as after a run that was cut short.
func successorOf(before *Package, old, now *Snapshot, renames Renames) *Package {
	after := now.Packages[renames.successor(before.Name)]
	if after == nil || old.Packages[after.Name] != nil && (len(before.Uses) == 0) != (len(after.Uses) == 0) {
		return nil
	}
	return after
}

func comparePackages(before, after *Package, renames Renames) List {
	var list List
	if before.Name != after.Name {
		list = append(list, Change{Sort: Renamed, Name: after.Name, Was: before.Name})
	} else if after.Changed {
		list = append(list, Change{Sort: Edited, Name: after.Name})
	}
	if before.HasFiles && after.HasVariant || before.HasVariant && after.HasFiles {
		list = append(list, Change{Sort: Switched, Name: before.Name})
	}
	if len(after.LostPeers) > 0 {
		list = append(list, Change{Sort: CutOff, Name: after.Name, Old: after.LostPeers[0]})
	}
	list = append(list, moves(after.Name, heldNumbers(before.Numbers), heldNumbers(after.Numbers))...)
	return append(list, moves(after.Name, heldValues(before.Uses, renames), heldValues(after.Uses, Renames{}))...)
}

// holding is one thing that a package has values for. Those of one holding can take each other's place.
type holding struct {
	label string
	ipv6  bool
}

func heldValues(uses []*ledger.Entry, renames Renames) map[holding][]string {
	values := make(map[holding][]string, len(uses))
	for _, u := range uses {
		h := holding{label: u.Requirement(), ipv6: u.Prefix.Addr().Is6()}
		switch u.Section {
		case ledger.VLANs:
			h.label = "the VLAN of " + renames.Networks.Of(u.Network)
		case ledger.Pools: // an NFDeployment does not say which of a data network's pools is which
			name, _, _ := strings.Cut(u.Requirement(), "/")
			h.label = "the pool of " + name
		}
		if text := u.String(); !slices.Contains(values[h], text) {
			values[h] = append(values[h], text)
		}
	}
	return values
}

func heldNumbers(numbers []layout.Number) map[holding][]string {
	values := make(map[holding][]string, len(numbers))
	for _, n := range numbers {
		values[holding{label: n.Name}] = []string{fmt.Sprint(n.Pool, " ", n.Value)}
	}
	return values
}

// moves pairs the values that a holding has lost with those that it has gained.
func moves(name Name, old, now map[holding][]string) List {
	var list List
	for h, before := range old {
		lost := slices.DeleteFunc(slices.Clone(before), func(value string) bool { return slices.Contains(now[h], value) })
		gained := slices.DeleteFunc(slices.Clone(now[h]), func(value string) bool { return slices.Contains(before, value) })
		for i := range min(len(lost), len(gained)) {
			list = append(list, Change{Sort: Moved, Name: name, Field: h.label, Old: lost[i], New: gained[i]})
		}
	}
	slices.SortFunc(list, func(a, b Change) int { return cmp.Or(strings.Compare(a.Field, b.Field), strings.Compare(a.Old, b.Old)) })
	return list
}

// orphaned returns the package's definitions that the cluster loses while it keeps objects of their kinds.
func orphaned(before *Package, cluster string, now *Snapshot) List {
	var list List
	for _, definition := range before.Definitions {
		id := definition.ID()
		if now.Deploys(cluster, func(other krm.ID) bool { return other.Name == id.Name && other.Is(id.Type) }) {
			continue
		}
		defined := krm.Type{APIVersion: definition.Get("spec", "group").Text() + "/v1", Kind: definition.Get("spec", "names", "kind").Text()}
		if now.Deploys(cluster, func(other krm.ID) bool { return other.Is(defined) }) {
			list = append(list, Change{Sort: Orphaned, Name: before.Name, Object: id, Field: defined.Kind})
		}
	}
	return list
}

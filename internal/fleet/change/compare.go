package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/apicheck"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
)

// Compare returns what differs between two snapshots.
func Compare(old, now *Snapshot, renames Renames, api *apicheck.Checker) (List, error) {
	var list List
	succeeded, successors := map[Name]bool{}, map[*Package]*Package{}
	for _, before := range old.sorted() {
		after := now.Packages[before.Name]
		if after == nil {
			after = successorOf(before, old, now, renames)
		}
		if after == nil {
			list = append(list, Change{Sort: Removed, Name: before.Name})
			continue
		}
		succeeded[after.Name], successors[before] = true, after
		list = append(list, comparePackages(before, after, renames)...)
	}
	for _, after := range now.sorted() {
		if !succeeded[after.Name] {
			list = append(list, Change{Sort: Added, Name: after.Name})
		}
	}
	objects := compareObjects(old, now, successors, renames)
	refused, err := immutables(objects, now, api)
	list = slices.Concat(list, objects, losses(objects, now, api), refused, compareEntries(old.Entries, now.Entries, renames))
	list.Sort()
	return list, err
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

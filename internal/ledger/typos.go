package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
)

// A mistyped name in a plan is still a valid plan: a pin that nobody holds, or a reservation in no network. These checks
// keep it from passing without a word.

// checkReservations refuses each reserved block that guards nothing, since it stands under the wrong network.
func (s *site) checkReservations() {
	for _, b := range s.Blocks {
		reserves := b.Reserved || slices.ContainsFunc(b.Leases, func(l *Entry) bool { return l.Reserved })
		own := s.Networks[b.Network]
		if !reserves || len(s.Unseen[s.Cluster]) > 0 || own != nil && own.Overlaps(b.Prefix) {
			continue
		}
		meant := filter(slices.Sorted(maps.Keys(s.Networks)), func(name string) bool {
			return s.Networks[name].Overlaps(b.Prefix) || own == nil && diag.IsLikelyTypo(b.Network, name)
		})
		wayOut := "correct the name"
		if len(meant) > 0 {
			wayOut = "write " + strings.Join(meant, " or ")
		}
		switch {
		case own == nil:
			s.fail(s.errorf(b.field(), "is a reservation in a network that the plan root does not know, so it guards nothing; "+
				"%s, add that Network, or delete the entry", wayOut))
		case len(meant) > 0:
			s.fail(s.errorf(b.field(), "is a reservation outside the prefixes of network %s, so it guards nothing; "+
				"%s for the network, or delete the entry", b.Network, wayOut))
		}
	}
}

// checkOwner refuses a plan that only reserves VLANs for a cluster whose name is most likely mistyped.
func (s *site) checkOwner() {
	_, isKnown := s.Labels[s.Cluster]
	isHeld := func(v *Entry) bool { return !v.Reserved }
	if !s.OfFleet || isKnown || s.Cluster == NoCluster || len(s.VLANs) == 0 || slices.ContainsFunc(s.VLANs, isHeld) {
		return
	}
	for _, name := range append(slices.Sorted(maps.Keys(s.Labels)), NoCluster) {
		// Names such as edge07 and edge08 are close too, and the one may be a site that is yet to come.
		if diag.IsLikelyTypo(s.Cluster, name) && strings.TrimRight(s.Cluster, "0123456789") != strings.TrimRight(name, "0123456789") {
			s.fail(s.errorf("spec.cluster", "is %s, and there is no such cluster, so its reserved VLANs guard nothing; write %s", s.Cluster, name))
			return
		}
	}
}

// reportOrphan reports an entry that has just lost its holder, while a request that may be that holder gets a new one.
// That is right if the package has changed. It is a mistyped pin if the names are close and no site has had the value.
func (s *site) reportOrphan(e *Entry, namesAreClose bool, cause string) {
	if s.OfFleet && namesAreClose && !s.hasHad(e) {
		s.fail(s.errorf(e.field(), "would be retired, since %s; correct the name, or give the entry retired: true", cause))
	} else {
		s.warn(s.errorf(e.field(), "is retired, since %s; if that is not meant, undo this run, and correct the name or use --rename=<old>:<new>", cause))
	}
}

// reportOrphans reports each entry that has just lost its holder, if a request without an entry may be that holder:
// it has the same name in another network, or another name in the same.
func (s *site) reportOrphans(orphans []*Entry) {
	type key struct {
		name    string
		section Section
		ipv6    bool
	}
	if len(orphans) == 0 {
		return
	}
	byHolder, byNetwork := map[key]*Request{}, map[key]*Request{}
	for _, r := range slices.Backward(s.requests) {
		if r.answer == nil && !r.LookupOnly {
			byHolder[key{r.Holder, r.Section, r.IPv6}], byNetwork[key{r.Network, r.Section, r.IPv6}] = r, r
		}
	}
	for _, e := range orphans {
		holder, network, ipv6 := e.Holder, e.Network, e.Prefix.Addr().Is6()
		same, neighbour := byHolder[key{holder, e.Section, ipv6}], byNetwork[key{network, e.Section, ipv6}]
		switch {
		case same != nil && same.Network != network:
			s.reportOrphan(e, e.Block != nil, fmt.Sprintf("%s is in network %s, where it gets a new entry", holder, same.Network))
		case same == nil && neighbour != nil:
			s.reportOrphan(e, e.Block != nil && diag.IsLikelyTypo(holder, neighbour.Holder),
				fmt.Sprintf("nothing asks for it as %s, and %s gets a new entry", holder, neighbour.Holder))
		}
	}
}

// reportOrphanVLAN does the same for a VLAN whose network is unknown.
func (s *site) reportOrphanVLAN(v *Entry) {
	i := slices.IndexFunc(s.vlans, func(r *VLANRequest) bool { return r.answer == nil && r.Network != "" })
	if v.Network != "" && s.Networks[v.Network] == nil && i >= 0 {
		isClose := func(r *VLANRequest) bool { return r.answer == nil && diag.IsLikelyTypo(v.Network, r.Network) }
		meant := cmp.Or(find(s.vlans, isClose), s.vlans[i])
		s.reportOrphan(v, isClose(meant), fmt.Sprintf("the plan root knows no network %s, and network %s gets a new entry", v.Network, meant.Network))
	}
}

// reportOrphanNumber does the same for a number.
func (s *site) reportOrphanNumber(n *Entry) {
	for _, r := range s.numbers {
		if (r.Pool == n.Network) != (r.Holder == n.Holder) && !slices.ContainsFunc(s.Numbers, r.isFor) {
			inSamePackage := n.OfSite() || strings.HasPrefix(r.Holder, n.Package()+"/")
			s.reportOrphan(n, inSamePackage && diag.IsLikelyTypo(n.Network+n.Holder, r.Pool+r.Holder),
				fmt.Sprintf("nothing asks for it as %s, and %s gets a new number from %s", n.Holder, r.Holder, r.Pool))
			return
		}
	}
}

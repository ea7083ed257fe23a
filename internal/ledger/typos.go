package ledger

import (
	"slices"

	"github.com/specialize/specialize/internal/diag"
)

// A mistyped name in a plan is still a valid plan: a pin that nobody holds, or a reservation in no network. These checks
// keep it from passing without a word.

// checkReservations reports each reserved block that guards nothing, since its network is unknown.
func (s *site) checkReservations() {
	for _, b := range s.Blocks {
		reserves := b.Reserved || slices.ContainsFunc(b.Leases, func(l *Entry) bool { return l.Reserved })
		if !reserves || s.Networks[b.Network] != nil || len(s.Unseen[s.Cluster]) > 0 {
			continue
		}
		if i := slices.IndexFunc(s.Requests, func(r *Request) bool { return diag.IsLikelyTypo(b.Network, r.Network) }); i >= 0 {
			s.fail(s.errorf(b.field(), "is a reservation in a network that the plan root does not know; write %s, add that Network, or delete the entry",
				s.Requests[i].Network))
		} else {
			s.warn(s.errorf(b.field(), "is a reservation in a network that the plan root does not know, so it guards nothing; correct the name, or delete it"))
		}
	}
}

// warnOfOrphans warns of each entry that has just lost its holder, if a request without an entry may be that holder:
// it has the same name in another network, or another name in the same.
func (s *site) warnOfOrphans(orphans []*Entry) {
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
			s.warn(s.errorf(e.field(), "is retired, since %s is in network %s, where it gets a new entry; "+
				"if that is not meant, correct the network's name", holder, same.Network))
		case same == nil && neighbour != nil:
			s.warn(s.errorf(e.field(), "is retired, since nothing asks for it as %s, and %s gets a new entry; "+
				"if the two are one, undo this run, and correct the holder or use --rename=<old>:<new>", holder, neighbour.Holder))
		}
	}
}

// warnOfOrphanVLAN does the same for a VLAN whose network is unknown.
func (s *site) warnOfOrphanVLAN(v *Entry) {
	i := slices.IndexFunc(s.vlans, func(r *VLANRequest) bool { return r.answer == nil && r.Network != "" })
	if v.Network != "" && s.Networks[v.Network] == nil && i >= 0 {
		s.warn(s.errorf(v.field(), "is retired, since the plan root knows no network %s, and network %s gets a new entry; "+
			"if that is not meant, correct the network's name", v.Network, s.vlans[i].Network))
	}
}

// warnOfOrphanNumber does the same for a number.
func (s *site) warnOfOrphanNumber(n *Entry) {
	for _, r := range s.numbers {
		if (r.Pool == n.Network) != (r.Holder == n.Holder) && !slices.ContainsFunc(s.Numbers, r.isFor) {
			s.warn(s.errorf(n.field(), "is retired, since nothing asks for it as %s, and %s gets a new number from %s; "+
				"if the two are one, undo this run, and correct the plan or use --rename=<old>:<new>", n.Holder, r.Holder, r.Pool))
			return
		}
	}
}

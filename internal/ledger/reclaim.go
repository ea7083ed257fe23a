package ledger

import (
	"fmt"
	"net/netip"
	"slices"
)

// reclaim frees what is retired, and the blocks that this leaves empty. An empty block that someone typed in stays.
func (s *settlement) reclaim() {
	if s.Reclaim.IsEmpty() {
		return
	}
	freed := 0
	for _, site := range s.inOrder {
		retired := filter(site.heldAddresses(), func(e *Entry) bool { return e.Retired })
		count := site.reclaim()
		site.noteFreed(retired)
		site.emptied = count > 0
		freed += count
	}
	s.Notes = append(s.Notes, fmt.Errorf("freed %d retired entries", freed))
}

func (s *site) reclaim() (freed int) {
	frees := func(e *Entry) bool {
		covered := e.Retired && s.Reclaim.Covers(s.Cluster, e.Package())
		if covered {
			freed++
		}
		return covered
	}
	if s.WithAddresses {
		s.Blocks = slices.DeleteFunc(s.Blocks, func(b *Entry) bool {
			wasIdle, freedBefore := b.Idle(), freed
			b.Leases = slices.DeleteFunc(b.Leases, frees)
			if frees(b) {
				b.Hold = Hold{}
			}
			return wasIdle && freed > freedBefore && b.Holder == "" && len(b.Leases) == 0
		})
	}
	if s.WithVLANs {
		s.VLANs = slices.DeleteFunc(s.VLANs, frees)
	}
	if s.OfFleet {
		s.Numbers = slices.DeleteFunc(s.Numbers, frees)
		for _, n := range s.Numbers {
			if s.Reclaim.Covers(s.Cluster, n.Package()) {
				freed += len(filter(n.Within, func(group string) bool { return group != s.scopeOf(n).group }))
				n.Within = nil // The check of the plans enters the cluster's own group again.
			}
		}
	}
	return freed
}

// noteFreed records the addresses of those entries that the site's plan no longer has, in any network.
func (s *site) noteFreed(entries []*Entry) {
	if len(entries) == 0 {
		return
	}
	kept := map[netip.Prefix]bool{}
	for _, e := range s.heldAddresses() {
		kept[e.Prefix] = true
	}
	for _, e := range entries {
		if e.Prefix.IsValid() && !kept[e.Prefix] {
			s.Freed[s.Cluster] = append(s.Freed[s.Cluster], e.Prefix)
		}
	}
}

// yieldToPins lets a block that a person has just typed into a plan take over the retired blocks in its way.
func (s *settlement) yieldToPins() {
	idle := index{}
	for _, site := range s.inOrder {
		for _, b := range site.Blocks {
			if b.Idle() && b.Section != Aggregates {
				idle.add(site.scopeOf(b), b)
			}
		}
	}
	for _, site := range s.inOrder {
		for _, b := range slices.Clone(site.Blocks) {
			if len(idle.overlapping(site.scopeOf(b), b)) > 0 && site.isNewPin(b) {
				s.yieldTo(site, b)
			}
		}
	}
}

// isNewPin reports whether a request uses a block that its site does not run on yet. A block that the site runs on
// already has come by a merge, and stays a conflict.
func (s *site) isNewPin(b *Entry) bool {
	uses := func(r *Request) bool { return r.answer != nil && r.answer.Home() == b }
	runsOn := func(f *Entry) bool {
		return f.Network == b.Network && (f.Home().Prefix == b.Prefix || !f.IsAddress() && Covers(b.Prefix, f.Prefix))
	}
	return b.Section != Aggregates && slices.ContainsFunc(s.requests, uses) && !slices.ContainsFunc(s.former, runsOn)
}

func (s *settlement) yieldTo(owner *site, pin *Entry) {
	inTheWay := func(b *Entry) bool {
		return b.Network == pin.Network && b.Section != Aggregates && b.Prefix.Overlaps(pin.Prefix) && b.Idle()
	}
	for _, site := range s.inOrder {
		for _, b := range filter(site.Blocks, inTheWay) {
			s.warn(owner.errorf(pin.field(), "takes over the retired %s of cluster %s; make sure that nothing still runs on it", b.Key(), site.Cluster))
			site.remove(b)
			site.emptied = true
			rest := newSpace(b.Prefix)
			rest.take(pin.Prefix)
			for _, piece := range rest.freeOf(b.Prefix) {
				site.Add(&Entry{Network: b.Network, Section: b.Section, Prefix: piece, Hold: Hold{Retired: true}})
			}
			if site != owner || b.Section != pin.Section {
				continue
			}
			for _, l := range b.Leases {
				l.Block = pin
				if leaseFault(l, pin.Leases) == "" {
					site.Add(l)
				}
			}
		}
	}
}

package ledger

import (
	"slices"

	"go4.org/netipx"
)

// yieldToPins lets a block that a person has just typed into a plan take over the retired blocks in its way. A block
// that its site runs on already is no new pin: it has come by a merge, and stays a conflict.
func (s *settlement) yieldToPins() {
	idle := map[string]*netipx.IPSetBuilder{}
	for _, site := range s.inOrder {
		for _, b := range site.Blocks {
			if b.Idle() && b.Section != Aggregates {
				if idle[b.Network] == nil {
					idle[b.Network] = &netipx.IPSetBuilder{}
				}
				idle[b.Network].AddPrefix(b.Prefix)
			}
		}
	}
	retired := make(map[string]*netipx.IPSet, len(idle))
	for network, builder := range idle {
		retired[network], _ = builder.IPSet() // it fails only for an invalid prefix
	}
	for _, site := range s.inOrder {
		for _, b := range slices.Clone(site.Blocks) {
			if set := retired[b.Network]; set != nil && set.OverlapsPrefix(b.Prefix) && site.isNewPin(b) {
				s.yieldTo(site, b)
			}
		}
	}
}

func (s *site) isNewPin(b *Block) bool {
	answers := func(r *Request) bool { return r.answer.block == b }
	runsOn := func(f *Former) bool {
		return f.Network == b.Network && (f.Prefix.Masked() == b.Prefix || f.IsBlock && Covers(b.Prefix, f.Prefix))
	}
	return b.Section != Aggregates && slices.ContainsFunc(s.requests, answers) && !slices.ContainsFunc(s.former, runsOn)
}

func (s *settlement) yieldTo(owner *site, pin *Block) {
	for _, site := range s.inOrder {
		var kept []*Block
		for _, b := range site.Blocks {
			if b.Network != pin.Network || b.Section == Aggregates || !b.Prefix.Overlaps(pin.Prefix) || !b.Idle() {
				kept = append(kept, b)
				continue
			}
			s.warn(owner.errorf(pin.field(), "takes over the retired %s of cluster %s; make sure that nothing still runs on it", Key(b.Prefix), site.Cluster))
			rest := newSpace(b.Prefix)
			rest.take(pin.Prefix)
			for _, piece := range rest.freeOf(b.Prefix) {
				kept = append(kept, &Block{Network: b.Network, Section: b.Section, Prefix: piece, Hold: Hold{Retired: true}})
			}
			if site == owner && b.Section == pin.Section {
				pin.Leases = append(pin.Leases, slices.DeleteFunc(b.Leases, func(l *Lease) bool { return leaseFault(pin, l) != "" })...)
			}
		}
		site.emptied = site.emptied || len(kept) < len(site.Blocks)
		site.Blocks = kept
	}
}

package ledger

import (
	"cmp"
	"slices"
)

// match finds the entries that answer requests already, and retires the rest.
func (s *settlement) match() {
	s.checkGoneNetworks()
	for _, site := range s.inOrder {
		if s.WithAddresses {
			site.matchAddresses()
		}
		if s.WithVLANs {
			site.matchVLANs()
		}
		if s.OfFleet {
			site.matchNumbers()
		}
	}
}

// pick chooses among the entries that fit a request: the live one, or else a retired one, or nil.
func (s *site) pick(fitting []*Entry) *Entry {
	var found *Entry
	for _, e := range fitting {
		switch {
		case found == nil || found.Retired && !e.Retired:
			found = e
		case !e.Retired:
			noun := "value"
			if !e.Prefix.IsValid() {
				noun = e.Section.Noun()
			}
			s.refuse(s.errorf, e.field(), "is a second %s for %s, beside %s; delete the one that is not meant", noun, e.owner(), found.Key())
		}
	}
	return found
}

func byHolder(entries []*Entry) map[string][]*Entry {
	grouped := make(map[string][]*Entry, len(entries))
	for _, e := range entries {
		grouped[e.Holder] = append(grouped[e.Holder], e)
	}
	return grouped
}

func (s *site) matchAddresses() {
	s.listAggregates()
	entries := s.heldAddresses()
	held := byHolder(entries)
	// Blocks that are held come first, since selectors see their claims' labels.
	for _, r := range s.requests {
		for _, e := range held[r.Holder] {
			if e.Block == nil && r.isFor(e) && (!r.Static.IsValid() || r.key(r.Static) == e.Prefix) {
				s.labels[e] = r.Labels
			}
		}
	}
	used := make(map[*Entry]bool, len(entries))
	for _, r := range s.requests {
		e := s.entryFor(r, filter(held[r.Holder], r.isFor))
		r.answer, used[e] = e, true
		// A pinned subnet may leave its network name out, but a slice finds it by that name.
		if e != nil && e.Block != nil && e.Block.Holder == "" && !r.Static.IsValid() {
			e.Block.NetworkName = cmp.Or(e.Block.NetworkName, r.askedName())
		}
	}
	unseen := map[string]bool{}
	for _, name := range s.Unseen[s.Cluster] {
		unseen[name] = true
	}
	var orphans []*Entry
	for _, e := range entries {
		if (used[e] || !unseen[e.Package()]) && s.setRetired(e, !used[e]) {
			orphans = append(orphans, e)
		}
	}
	s.reportOrphans(orphans)
	s.supersede(orphans)
	s.revive()
}

// entryFor picks among the entries of a request's slot.
func (s *site) entryFor(r *Request, entries []*Entry) *Entry {
	if r.Static.IsValid() {
		return s.pick(filter(entries, func(e *Entry) bool { return r.key(r.Static) == e.Prefix }))
	}
	entries = filter(entries, func(e *Entry) bool {
		fault := s.wrongPrefix(r, e.Home().Prefix)
		if fault != "" && !e.Retired {
			s.refuse(s.errorf, e.Home().field(), "%s; correct the label, keep the value by giving the Network the prefix %s with the label %s: %s",
				fault, e.Home().Prefix, clusterLabel, s.Cluster)
			r.Hinted = true
		}
		return fault == ""
	})
	fitting := filter(entries, func(e *Entry) bool { return s.suits(r, e) })
	unfit := find(entries, func(e *Entry) bool { return !e.Retired && !slices.Contains(fitting, e) })
	// Either the request has changed, and its old entry is retired, or someone has pinned a value that it cannot have.
	switch current := r.Current.Prefix; {
	case unfit == nil:
	case !current.IsValid() && (!s.OfFleet || s.hasHad(unfit)):
		s.warn(r.From.Errorf("", "no longer selects %s, which is retired; it gets another value", unfit.Key()))
	case r.key(current) != unfit.Prefix:
		s.refuse(s.errorf, unfit.field(), "is not in a prefix that %s selects (%s); pin another value", r.From, r.Selector)
	default:
		r.Hinted = true
	}
	return s.pick(fitting)
}

// suits reports whether a dynamic request may keep an entry. An entry that lies in no prefix at all suits, so that the
// check of the plans reports it.
func (s *site) suits(r *Request, e *Entry) bool {
	b := e.Home()
	if e.Block != nil && s.isChosenBlock(r, b) {
		return true
	}
	homes := s.sourcesAround(r.Network, b.Section, b.Prefix)
	if b.NetworkName != "" {
		homes = named(b.NetworkName, homes)
	}
	return len(homes) == 0 || len(selected(r, homes)) > 0
}

// isChosenBlock reports whether a block is held by a claim whose labels the request selects. As in Nephio, such a block
// has only the labels that its claim gives it.
func (s *site) isChosenBlock(r *Request, b *Entry) bool {
	own := s.labels[b]
	return len(own) > 0 && r.selects(prefixLabels{own: own, role: b.Section.Role(), ipv6: b.Prefix.Addr().Is6()})
}

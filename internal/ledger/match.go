package ledger

import "cmp"

func (s *site) matchAddresses() {
	s.listAggregates()
	entries := s.entries()
	byHolder := make(map[string][]entry, len(entries))
	for _, e := range entries {
		byHolder[e.hold().Holder] = append(byHolder[e.hold().Holder], e)
	}
	// Blocks that are held come first, since selectors see their claims' labels.
	for _, r := range s.requests {
		for _, e := range byHolder[r.Holder] {
			if e.lease == nil && r.isFor(e) && (!r.Static.IsValid() || r.key(r.Static) == e.prefix()) {
				s.labels[e.block] = r.Labels
			}
		}
	}
	used := make(map[entry]bool, len(entries))
	for _, r := range s.requests {
		r.answer = s.entryFor(r, byHolder[r.Holder])
		used[r.answer] = true
		// A pinned subnet may leave its network name out, but a slice finds it by that name.
		if r.answer.lease != nil && !r.Static.IsValid() && r.answer.block.Holder == "" {
			r.answer.block.NetworkName = cmp.Or(r.answer.block.NetworkName, r.askedName())
		}
	}
	unseen := map[string]bool{}
	for _, name := range s.Unseen[s.Cluster] {
		unseen[name] = true
	}
	var orphans []entry
	for _, e := range entries {
		if (used[e] || !unseen[e.hold().Package()]) && s.setRetired(e.hold(), !used[e]) {
			orphans = append(orphans, e)
		}
	}
	s.warnOfOrphans(orphans)
	supersede(orphans, byHolder)
	s.revive()
}

// entryFor picks among the entries of a request's holder: the live one that still fits, or else a retired one.
func (s *site) entryFor(r *Request, entries []entry) entry {
	var found, unfit entry
	for _, e := range entries {
		switch {
		case !r.isFor(e):
		case r.Static.IsValid() && r.key(r.Static) != e.prefix(), !r.Static.IsValid() && !s.suits(r, e):
			if !e.hold().Retired {
				unfit = e
			}
		case found.block == nil || found.hold().Retired && !e.hold().Retired:
			found = e
		case !e.hold().Retired:
			s.refuse(s.errorf, e.field(), "is a second value for %s, beside %s; delete the one that is not meant", r.Holder, Key(found.prefix()))
		}
	}
	if unfit.block == nil || r.Static.IsValid() {
		return found
	}
	// Either the request has changed, and its old entry is retired, or someone has pinned a value that it cannot have.
	switch current := r.Current.Prefix; {
	case current.IsValid() && r.key(current) != unfit.prefix():
		s.refuse(s.errorf, unfit.field(), "is not in a prefix that %s selects (%s); pin another value", r.From, r.Selector)
	case !current.IsValid():
		s.warn(r.From.Errorf("", "no longer selects %s, which is retired; it gets another value", Key(unfit.prefix())))
	default:
		r.Hinted = true
	}
	return found
}

// suits reports whether a dynamic request may keep an entry. One that lies in no prefix at all suits, to be reported
// for that.
func (s *site) suits(r *Request, e entry) bool {
	if e.lease != nil && s.isChosenBlock(r, e.block) {
		return true
	}
	placed := false
	for _, source := range s.sourcesAround(r.Network, e.block.Section, e.block.Prefix) {
		if e.block.NetworkName != "" && e.block.NetworkName != source.Name() {
			continue
		}
		if source.selectedBy(r) {
			return true
		}
		placed = true
	}
	return !placed
}

// isChosenBlock reports whether a block is held by a claim whose labels the request selects. As in Nephio, such a block
// has only the labels that its claim gives it.
func (s *site) isChosenBlock(r *Request, b *Block) bool {
	own := s.labels[b]
	return len(own) > 0 && r.selects(seen{own: own, role: b.Section.Role(), ipv6: b.Prefix.Addr().Is6()})
}

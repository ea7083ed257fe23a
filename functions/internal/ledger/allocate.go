package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"
)

// allocateAddresses hands out the lowest free values. Whole subnets come first, since addresses may be asked of them.
func (s *site) allocateAddresses() {
	for _, whole := range []bool{true, false} {
		for _, r := range s.requests {
			if r.answer.block == nil && !r.LookupOnly && r.Whole == whole {
				s.allocateOne(r)
			}
		}
	}
}

func (s *site) allocateOne(r *Request) {
	bits := cmp.Or(r.Bits, s.Lengths.Of(Loopbacks, r.IPv6))
	leaseFrom := func(usable func(*Block) bool) bool {
		var best entry
		for _, b := range s.Blocks {
			if r.Whole || b.Network != r.Network || b.Section != r.Section || b.Prefix.Addr().Is6() != r.IPv6 || b.Reserved ||
				best.block != nil && best.block.Prefix.Addr().Less(b.Prefix.Addr()) || !usable(b) {
				continue
			}
			if p, ok := s.freeIn(b).lowest(netipx.RangeOfPrefix(b.Prefix), bits); ok {
				best = entry{b, &Lease{Prefix: p}}
			}
		}
		return best.block != nil && s.lease(r, best.block, best.prefix()) == ""
	}
	if leaseFrom(func(b *Block) bool { return s.isChosenBlock(r, b) }) {
		return
	}
	sources := s.choose(r)
	if len(sources) == 0 {
		s.fail(s.noSource(r))
		return
	}
	if leaseFrom(func(b *Block) bool {
		return b.Holder == "" && slices.ContainsFunc(sources, func(src source) bool {
			return Covers(src.Prefix.Prefix, b.Prefix) && src.Name() == b.NetworkName
		})
	}) {
		return
	}

	b := &Block{Network: r.Network, Section: r.Section}
	length := min(s.Lengths.Of(r.Section, r.IPv6), bits)
	if r.Whole {
		length = bits
	}
	short := s.shortageOf(r, length, sources)
	if !s.cut(b, sources, length) {
		short.want(s, r, bits)
		return
	}
	short.granted++
	if r.Whole || r.Section == Loopbacks {
		b.Holder, b.NetworkName = r.Holder, cmp.Or(r.Labels[nameLabel], b.NetworkName)
		s.add(b)
		r.answer, s.labels[b] = entry{block: b}, r.Labels
		return
	}
	if r.Section == Subnets {
		b.Gateway = firstHost(b.Prefix)
	}
	s.add(b)
	if !leaseFrom(func(candidate *Block) bool { return candidate == b }) {
		s.fail(r.From.Errorf("", "finds no room in a new %s %s; use a shorter length in the NetworkConfig", r.Section.Noun(), b.Prefix))
	}
}

// choose returns the prefixes that serve a dynamic request. They all have one network name, or all have none.
func (s *site) choose(r *Request) []source {
	sources := slices.DeleteFunc(s.sources(r.Network, r.Section), func(src source) bool { return !src.selectedBy(r) })
	var names []string
	for _, src := range sources {
		if !slices.Contains(names, src.Name()) {
			names = append(names, src.Name())
		}
	}
	if len(names) < 2 {
		return sources
	}
	name := ""
	if !slices.Contains(names, "") {
		name = names[0]
		s.warn(r.From.Errorf("", "could be served from network %s's prefixes for any of %v, and gets %s; to choose, annotate it with %s",
			r.Network, names, name, nameLabel))
	}
	return slices.DeleteFunc(sources, func(src source) bool { return src.Name() != name })
}

func (s *site) noSource(r *Request) error {
	example := map[bool]string{false: "192.0.2.0/24", true: "2001:db8::/48"}[r.IPv6]
	var wanted []string
	if r.Section != Subnets {
		wanted = append(wanted, roleLabel+": "+r.Section.Role())
	}
	if name := r.askedName(); name != "" {
		wanted = append(wanted, nameLabel+": "+name)
	}
	if wanted != nil {
		example += ", labels: {" + strings.Join(wanted, ", ") + "}"
	}
	return r.From.Errorf("spec.networkInstance.name", "%q has no %s prefix of role %s that matches %q; correct the selection, "+
		"or add a prefix such as {prefix: %s} to that routing table", r.Network, family(r.IPv6), r.Section.Role(), r.Selector, example)
}

// cut finds a block its place: the lowest free one in the sources, outside any longer prefix with another purpose.
func (s *site) cut(b *Block, sources []source, bits int) bool {
	for _, src := range sources {
		free := s.spaceOf(b.Network).space
		if src.aggregate != nil {
			free = s.inside[src.aggregate]
		}
		own := newSpace(src.Prefix.Prefix)
		for _, p := range s.Networks[b.Network].Prefixes {
			if p.Bits() > src.Bits() && (p.Role() != src.role || p.Name() != src.Name()) {
				own.take(p.Prefix)
			}
		}
		for _, within := range own.free {
			if p, ok := free.lowest(within, bits); ok {
				b.Prefix, b.NetworkName = p, src.Name()
				return true
			}
		}
	}
	return false
}

// shortageKey is one sort of block in one network.
type shortageKey struct {
	network, name string
	section       Section
	ipv6          bool
	bits          int
}

// shortage counts the new blocks of one sort, so that a full network is one error however many sites it fails.
type shortage struct {
	sources []source
	granted int
	lacking int
	first   *Request
	// The last block that was lacking would have had this much room left for its cluster's other requests.
	lastFor *site
	room    float64
}

func (s *settlement) shortageOf(r *Request, bits int, sources []source) *shortage {
	key := shortageKey{r.Network, sources[0].Name(), r.Section, r.IPv6, bits}
	if s.shortages[key] == nil {
		s.shortages[key] = &shortage{sources: sources}
	}
	return s.shortages[key]
}

func (sh *shortage) want(s *site, r *Request, bits int) {
	share := 1.0
	if !r.Whole {
		for range bits - min(s.Lengths.Of(r.Section, r.IPv6), bits) {
			share /= 2
		}
	}
	if sh.lastFor != s || sh.room < share {
		sh.lastFor, sh.room = s, 1
		sh.lacking++
	}
	sh.room -= share
	sh.first = cmp.Or(sh.first, r)
}

func (s *settlement) reportShortages() {
	for _, key := range slices.SortedFunc(maps.Keys(s.shortages), func(a, b shortageKey) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
		sh := s.shortages[key]
		if sh.lacking == 0 {
			continue
		}
		var prefixes []netip.Prefix
		for _, src := range sh.sources {
			prefixes = append(prefixes, src.Prefix.Prefix)
		}
		retired := 0
		for _, p := range s.spaceOf(key.network).placed {
			if p.block.Idle() && slices.ContainsFunc(prefixes, p.block.Prefix.Overlaps) {
				retired++
			}
		}
		remedy := "add a prefix to the Network"
		if key.section != Loopbacks {
			remedy += ", or cut smaller blocks with a NetworkConfig's prefixLengths"
		}
		if retired > 0 {
			remedy += ", or free the retired ones with reclaim=true"
		}
		s.fail(sh.first.From.Errorf("spec.networkInstance.name", "%q is full, with no free /%d %s in %v for cluster %s: %d needed, %d free, %d retired; %s",
			key.network, key.bits, key.section.Noun(), prefixes, sh.first.Cluster, sh.granted+sh.lacking, sh.granted, retired, remedy))
	}
}

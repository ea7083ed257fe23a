package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/netip"
	"slices"
	"strings"

	"go4.org/netipx"
)

// allocateAddresses hands out the lowest free values. Whole subnets come first, since addresses may be asked of them.
func (s *site) allocateAddresses() {
	for _, whole := range []bool{true, false} {
		for _, r := range s.requests {
			if r.answer == nil && !r.LookupOnly && r.Whole == whole {
				s.allocateOne(r)
			}
		}
	}
}

func (s *site) allocateOne(r *Request) {
	bits := cmp.Or(r.Bits, s.Lengths.Of(Loopbacks, r.IPv6))
	if s.leaseLowest(r, bits, func(b *Entry) bool { return s.isChosenBlock(r, b) }) {
		return
	}
	n := s.Networks[r.Network]
	sources := selected(r, append(s.aggregateSources(n, r.Section), prefixSources(s.preferred(n), r.Section)...))
	others := func() []source { return selected(r, prefixSources(s.borrowed(n, r), r.Section)) }
	name := s.chooseName(r, sources, others)
	isShared := func(b *Entry) bool {
		homes := named(name, selected(r, s.sourcesAround(b.Network, b.Section, b.Prefix)))
		return b.Holder == "" && b.NetworkName == name && len(homes) > 0 && s.wrongPrefix(r, b.Prefix) == ""
	}
	if s.leaseLowest(r, bits, isShared) {
		return
	}

	b := &Entry{Network: r.Network, Section: r.Section}
	length := min(s.Lengths.In(n).Of(r.Section, r.IPv6), bits)
	if r.Whole {
		length = bits
	}
	short := s.shortageOf(r, name, length)
	sources = named(name, sources)
	if !s.cut(b, sources, length, nil) {
		sources = append(sources, named(name, others())...)
		if len(sources) == 0 {
			s.fail(s.noSource(r))
			return
		}
		if !s.cut(b, sources, length, r) {
			short.want(s, r, bits-length, sources)
			return
		}
	}
	short.granted++
	s.addBlock(b)
	if r.Whole || r.Section == Loopbacks {
		b.NetworkName = cmp.Or(r.Labels[nameLabel], b.NetworkName)
		s.hold(r, b)
		return
	}
	b.Gateway = b.gateway()
	if !s.leaseLowest(r, bits, func(candidate *Entry) bool { return candidate == b }) {
		s.fail(r.From.Errorf("", "finds no room in a new %s %s; use a shorter length in the NetworkConfig or in specialize.krm/subnet-length",
			r.Section.Noun(), b.Prefix))
	}
}

// leaseLowest gives a request the lowest free value in the lowest of the usable blocks, and reports whether there is one.
func (s *site) leaseLowest(r *Request, bits int, usable func(*Entry) bool) bool {
	var best *Entry
	var value netip.Prefix
	for _, b := range s.Blocks {
		fits := !r.Whole && b.Network == r.Network && b.Section == r.Section && b.Prefix.Addr().Is6() == r.IPv6
		if !fits || b.Reserved || b.Retired || best != nil && best.Prefix.Addr().Less(b.Prefix.Addr()) || !usable(b) {
			continue
		}
		if p, ok := s.freeIn(b).lowest(netipx.RangeOfPrefix(b.Prefix), bits); ok {
			best, value = b, p
		}
	}
	return best != nil && s.lease(r, best, value) == ""
}

// chooseName returns the network name, or "", of the prefixes that serve a dynamic request. Other clusters' prefixes
// count only if the cluster has none of its own.
func (s *site) chooseName(r *Request, sources []source, others func() []source) string {
	if len(sources) == 0 {
		sources = others()
	}
	var names []string
	for _, src := range sources {
		if !slices.Contains(names, src.Name()) {
			names = append(names, src.Name())
		}
	}
	if len(names) == 0 {
		return r.askedName()
	}
	if slices.Contains(names, "") {
		return ""
	}
	if len(names) > 1 {
		s.warn(r.From.Errorf("", "could be served from network %s's prefixes for any of %v, and gets %s; to choose, annotate it with %s, or in an App give it a networkName",
			r.Network, names, names[0], nameLabel))
	}
	return names[0]
}

func (s *site) noSource(r *Request) error {
	if len(selected(r, s.sources(r.Network, r.Section))) > 0 {
		return r.From.Errorf("spec.networkInstance.name", "%q has no %s prefix of role %s for cluster %s, which has %s; "+
			"add a prefix with the cluster's labels or with none, or correct the labels",
			r.Network, family(r.IPv6), r.Section.Role(), s.Cluster, s.describeLabels(s.indexOf(s.Networks[r.Network]).keys))
	}
	example := "192.0.2.0/24"
	if r.IPv6 {
		example = "2001:db8::/48"
	}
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

// cut finds a block its place: the lowest free one in the sources, outside any longer prefix that has another
// purpose or is for other clusters. If a request is given, it may select such a prefix.
func (s *site) cut(b *Entry, sources []source, bits int, r *Request) bool {
	n := s.Networks[b.Network]
	for _, src := range sources {
		free := s.spaceOf(b.Network)
		if src.aggregate != nil {
			free = s.inside[src.aggregate]
		}
		if _, hasRoom := free.lowest(netipx.RangeOfPrefix(src.Prefix.Prefix), bits); !hasRoom {
			continue
		}
		own := newSpace(src.Prefix.Prefix)
		for _, p := range n.within(src.Prefix.Prefix) {
			if p.Role() != src.role || p.Name() != src.Name() || src.aggregate == nil && s.isForeign(n, p, r) {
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
	// labels is what the clusters have for the labels that must match.
	labels string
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

func (s *site) shortageOf(r *Request, name string, bits int) *shortage {
	key := shortageKey{r.Network, name, r.Section, r.IPv6, bits, s.policyLabels(s.Networks[r.Network])}
	if s.shortages[key] == nil {
		s.shortages[key] = &shortage{}
	}
	return s.shortages[key]
}

// want counts a request that found no block. Its value is longer than the block by extraBits.
func (sh *shortage) want(s *site, r *Request, extraBits int, sources []source) {
	share := math.Ldexp(1, -extraBits)
	if sh.lastFor != s || sh.room < share {
		sh.lastFor, sh.room = s, 1
		sh.lacking++
	}
	sh.room -= share
	if sh.first == nil {
		sh.first, sh.sources = r, sources
	}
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
		for _, site := range s.inOrder {
			retired += len(filter(site.Blocks, func(b *Entry) bool {
				return b.Network == key.network && b.Idle() && slices.ContainsFunc(prefixes, b.Prefix.Overlaps)
			}))
		}
		remedy := "add a prefix to the Network"
		if key.labels != "" {
			remedy += " for clusters with " + key.labels
		}
		if key.section == Subnets {
			remedy += ", or cut smaller subnets with its annotation specialize.krm/subnet-length or a NetworkConfig's prefixLengths"
		}
		if key.section == Pools {
			remedy += ", or cut smaller blocks with a NetworkConfig's prefixLengths"
		}
		if retired > 0 {
			remedy += ", or free the retired ones with --reclaim"
		}
		s.fail(sh.first.From.Errorf("spec.networkInstance.name", "%q is full, with no free /%d %s in %v for cluster %s: %d needed, %d free, %d retired; %s",
			key.network, key.bits, key.section.Noun(), prefixes, sh.first.Cluster, sh.granted+sh.lacking, sh.granted, retired, remedy))
	}
}

package ledger

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
)

// adopt enters what is asked for by value, and then what packages hold, before anything is handed out.
func (s *settlement) adopt() {
	for _, site := range s.inOrder {
		site.resizePools()
		site.enterStatics()
	}
	s.reportStuckPools()
	for _, site := range s.movableLast() {
		site.adoptAddresses()
		site.adoptVLANs()
		site.adoptNumbers()
	}
	var adopters []string
	for _, site := range s.inOrder {
		if site.adopted {
			adopters = append(adopters, site.Cluster)
		}
	}
	if len(adopters) > 0 {
		s.warn(fmt.Errorf("adopted values that packages already held into the plans of %s. If Nephio allocated them, its fabric "+
			"also holds subnets and VLANs that no package shows; enter each in a plan with {reserved: true}", diag.Some(adopters, ", ")))
	}
}

// resizePools gives leases the length that their requests now ask for, if they can keep their start.
func (s *site) resizePools() {
	for _, r := range s.requests {
		e := r.answer
		if e == nil || r.Bits == 0 || r.Static.IsValid() || e.Prefix.Bits() == r.Bits {
			continue
		}
		old := Value{Prefix: e.Prefix}
		fault := s.resize(e, r.Bits)
		if !r.Current.Prefix.IsValid() || fault != "" {
			r.Current = old
		}
		if fault == "" {
			// The old value goes first, since an NFDeployment shows the same pool without its name.
			s.former = slices.Insert(s.former, 0, r.Entry(old))
			continue
		}
		if !s.movable && !slices.Contains(s.Reallocate, r.Holder) {
			s.stuck[r.Holder] = append(s.stuck[r.Holder], stuckPool{r, old.Prefix, fault})
		}
		s.setRetired(e, true)
		r.answer = nil
	}
}

// resize gives a lease another length, or says why it cannot have it. It may grow back over what its holder has given up.
func (s *site) resize(e *Entry, bits int) (fault string) {
	old, resized := e.Prefix, netip.PrefixFrom(e.Prefix.Addr(), bits)
	if e.Block == nil || resized != resized.Masked() {
		return "would not start there"
	}
	kept := filter(e.Block.Leases, func(l *Entry) bool {
		isGivenUp := l.Retired && strings.TrimSuffix(l.Holder, supersededSuffix) == e.Holder
		return !isGivenUp || !Covers(resized, l.Prefix)
	})
	e.Prefix = resized
	if fault := leaseFault(e, kept); fault != "" {
		e.Prefix = old
		return fault
	}
	e.Block.Leases = kept
	delete(s.inside, e.Block)
	return ""
}

// stuckPool is a pool that cannot have its new length where it starts.
type stuckPool struct {
	*Request
	old   netip.Prefix
	fault string
}

// reportStuckPools gives one error for each pool, with the one setting that moves it wherever it is stuck.
func (s *settlement) reportStuckPools() {
	for _, holder := range slices.Sorted(maps.Keys(s.stuck)) {
		first, others := s.stuck[holder][0], len(s.stuck[holder])-1
		setting, elsewhere := first.Cluster, ""
		if others > 0 {
			setting, elsewhere = holder, ", and so it is in "+diag.Count(others, "more cluster")
		}
		s.fail(first.From.Errorf("", "asks for a /%d, but cannot keep the start of %s in the plan of cluster %s: a /%d %s%s; "+
			"keep the old length, or run once with --reallocate=%s", first.Bits, first.old, first.Cluster, first.Bits, first.fault, elsewhere, setting))
	}
}

// enterStatics enters the values that are asked for by name, wide ones first, so that the rest can lie within them.
func (s *site) enterStatics() {
	statics := filter(s.requests, func(r *Request) bool { return r.Static.IsValid() })
	rank := func(r *Request) int {
		const afterAllBlocks = 200
		switch {
		case r.Section == Aggregates:
			return r.Static.Bits() - afterAllBlocks
		case r.wantsAddress() && r.IsGateway:
			return afterAllBlocks
		case r.wantsAddress():
			return afterAllBlocks + 1
		}
		return r.Static.Bits()
	}
	slices.SortStableFunc(statics, func(a, b *Request) int { return rank(a) - rank(b) })
	for _, r := range statics {
		fault := ""
		if r.answer == nil && !r.LookupOnly {
			fault = s.enter(r, Value{Prefix: r.Static})
		}
		if fault == "" && r.answer != nil && r.Section == Subnets {
			fault = s.fitSubnet(r, r.answer.Home())
		}
		if fault != "" {
			s.fail(r.From.Errorf("spec.prefix", "%s %s; ask for another, or change the plan", r.Static, fault))
		}
	}
}

// fitSubnet says why a subnet does not have the length or the gateway that a static request asks for. A request that
// holds the whole subnet sets its gateway.
func (s *site) fitSubnet(r *Request, b *Entry) (fault string) {
	switch {
	case b.Prefix.Bits() != r.Static.Bits():
		return "lies in subnet " + b.Prefix.String() + ", which has another length"
	case !r.IsGateway || b.Gateway == r.Static.Addr():
		return ""
	case !r.Whole:
		return fmt.Sprintf("cannot be the gateway, since the plan of cluster %s has %s", s.Cluster, b.Gateway)
	}
	b.Gateway = r.Static.Addr()
	delete(s.inside, b)
	if l := find(b.Leases, func(l *Entry) bool { return !l.Reserved && l.Prefix.Contains(b.Gateway) }); l != nil {
		return "cannot be the gateway, since it is " + l.Whose()
	}
	return ""
}

// adoptAddresses enters the values that packages hold and the plan lacks.
func (s *site) adoptAddresses() {
	for _, r := range s.requests {
		current := r.Current.Prefix
		if r.answer != nil || !current.IsValid() || r.Static.IsValid() || r.LookupOnly {
			continue
		}
		isChosen := func(b *Entry) bool { return b.Prefix.Contains(current.Addr()) && s.isChosenBlock(r, b) }
		var fault string
		switch {
		case current.Addr().Is6() != r.IPv6:
			fault = "is not " + family(r.IPv6)
		case r.Bits != 0 && (r.Bits != current.Bits() || !r.Whole && current != current.Masked()):
			fault = fmt.Sprintf("is not a /%d block", r.Bits)
		case !slices.ContainsFunc(s.Blocks, isChosen) && len(selected(r, s.sourcesAround(r.Network, r.Section, current))) == 0:
			fault = fmt.Sprintf("is outside the prefixes of network %s that it selects", r.Network)
		case s.wrongPrefix(r, current.Masked()) != "":
			fault = s.wrongPrefix(r, current.Masked())
		default:
			fault = s.enter(r, r.Current)
		}
		if fault == "" {
			s.adopted = s.adopted || !r.Hinted
		} else if !r.Hinted {
			s.refuse(r.From.Errorf, "", "holds %s, which %s; correct one of the two", current, fault)
		}
	}
}

// enter gives a request a particular value, or says why it cannot have it.
func (s *site) enter(r *Request, value Value) (fault string) {
	key := r.key(value.Prefix)
	var home *Entry
	for _, b := range s.Blocks {
		if b.Network == r.Network && b.Section == r.Section && b.Section != Aggregates && !b.Reserved && Covers(b.Prefix, key) {
			home = b
		}
	}
	wantsBlock := !r.wantsAddress() && (r.Whole || r.Static.IsValid() || r.Section == Loopbacks)
	if home != nil && home.Prefix == key && wantsBlock {
		if home.Holder != "" && (!home.Retired || r.Hinted) {
			return fmt.Sprintf("is %s in cluster %s", home.Whose(), s.Cluster)
		}
		s.hold(r, home)
		return ""
	}
	if home == nil || r.Whole {
		home, fault = s.newHome(r, value)
		if fault != "" {
			return fault
		}
		s.addBlock(home)
		if home.Holder != "" {
			s.hold(r, home)
			return ""
		}
	}
	if r.IsGateway {
		r.answer = home
		return ""
	}
	return s.lease(r, home, key)
}

// newHome returns the block that a value needs: its subnet, the pool block around it, or the value itself.
func (s *site) newHome(r *Request, value Value) (b *Entry, fault string) {
	b = &Entry{Network: r.Network, Section: r.Section, Prefix: value.Prefix.Masked()}
	address := value.Prefix.Addr()
	switch {
	case r.wantsAddress():
		b.Gateway = gatewayFor(r, value)
		if !isHost(b.Prefix, b.Gateway) {
			return nil, fmt.Sprintf("has the gateway %s, which is not a host address of its subnet", b.Gateway)
		}
		if fault := leaseFault(b.NewLease(Single(address), Hold{}), nil); fault != "" && !r.IsGateway {
			return nil, fault
		}
	case r.Section == Pools && !r.Static.IsValid():
		bits := min(s.Lengths.Of(Pools, r.IPv6), b.Prefix.Bits())
		wide := &Entry{Network: r.Network, Section: Pools, Prefix: netip.PrefixFrom(address, bits).Masked()}
		if s.obstacle(wide) == nil && s.misplaced(wide) == "" {
			return wide, ""
		}
	default:
		b.Holder, b.NetworkName = r.Holder, r.Labels[nameLabel]
	}
	if s.misplaced(b) != "" {
		return nil, fmt.Sprintf("is outside network %s's prefixes of role %s", r.Network, r.Section.Role())
	}
	if other := s.obstacle(b); other != nil {
		return nil, "overlaps " + s.describe(other)
	}
	return b, ""
}

// gatewayFor returns the gateway of the new subnet around an address.
func gatewayFor(r *Request, value Value) netip.Addr {
	address, first := value.Prefix.Addr(), firstHost(value.Prefix.Masked())
	switch {
	case r.IsGateway:
		return address
	case value.Gateway.IsValid():
		return value.Gateway
	case first == address && !r.Static.IsValid():
		return address.Next()
	}
	return first
}

func (s *site) addBlock(b *Entry) {
	s.Add(b)
	if b.Section == Aggregates {
		s.aggregates = append(s.aggregates, b)
	}
	s.place(b)
}

// hold gives a whole block to a request.
func (s *site) hold(r *Request, b *Entry) {
	b.Hold = Hold{Holder: r.Holder}
	r.answer, s.labels[b] = b, r.Labels
	s.Added++
}

// lease enters a lease, in place of the retired ones that are in its way. A mere hint displaces nothing.
func (s *site) lease(r *Request, b *Entry, key netip.Prefix) (fault string) {
	l := b.NewLease(key, Hold{Holder: r.Holder})
	if !s.freeIn(b).isFree(key) {
		kept := filter(b.Leases, func(old *Entry) bool { return !old.Retired || r.Hinted || !old.Prefix.Overlaps(key) })
		if fault := leaseFault(l, kept); fault != "" {
			return fault + " in cluster " + s.Cluster
		}
		b.Leases = kept
		delete(s.inside, b)
	}
	s.freeIn(b).take(key)
	r.answer = s.Add(l)
	s.Added++
	return ""
}

package ledger

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
)

// resizePools gives leases the length that their requests now ask for, if they can keep their start.
func (s *site) resizePools() {
	for _, r := range s.requests {
		e := r.answer
		if e.block == nil || r.Bits == 0 || r.Static.IsValid() || e.prefix().Bits() == r.Bits {
			continue
		}
		old := e.prefix()
		fault := "would not start there"
		if resized := netip.PrefixFrom(old.Addr(), r.Bits); e.lease != nil && resized == resized.Masked() {
			fault = s.resize(e, resized)
		}
		if !r.Current.Prefix.IsValid() || fault != "" {
			r.Current = Value{Prefix: old}
		}
		if fault == "" {
			// It goes first, since an NFDeployment has the same pool without its name.
			s.former = slices.Insert(s.former, 0, &Former{Holder: r.Holder, Network: r.Network, Section: r.Section, Value: Value{Prefix: old}, IsBlock: true})
			continue
		}
		if !s.movable && !slices.Contains(s.Reallocate, r.Holder) {
			s.stuck[r.Holder] = append(s.stuck[r.Holder], stuckPool{r, old, fault})
		}
		s.setRetired(e.hold(), true)
		r.answer = entry{}
	}
}

// resize gives a lease another length, or says why it cannot have it. It may grow back over what its holder has given up.
func (s *site) resize(e entry, resized netip.Prefix) (fault string) {
	trial := *e.block
	trial.Leases = slices.DeleteFunc(slices.Clone(e.block.Leases), func(l *Lease) bool {
		return l.Retired && strings.TrimSuffix(l.Holder, supersededSuffix) == e.lease.Holder && Covers(resized, l.Prefix)
	})
	old := e.lease.Prefix
	e.lease.Prefix = resized
	fault = leaseFault(&trial, e.lease)
	if fault != "" {
		e.lease.Prefix = old
		return fault
	}
	e.block.Leases = trial.Leases
	delete(s.inside, e.block)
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
			"keep the old length, or run once with reallocate=%s", first.Bits, first.old, first.Cluster, first.Bits, first.fault, elsewhere, setting))
	}
}

// enterStatics enters the values that are asked for by name, wide ones first, so that the rest can lie within them.
func (s *site) enterStatics() {
	statics := slices.DeleteFunc(slices.Clone(s.requests), func(r *Request) bool { return !r.Static.IsValid() })
	rank := func(r *Request) int {
		switch {
		case r.Section == Aggregates:
			return r.Static.Bits() - 256
		case r.wantsAddress() && r.IsGateway:
			return 200
		case r.wantsAddress():
			return 201
		}
		return r.Static.Bits()
	}
	slices.SortStableFunc(statics, func(a, b *Request) int { return rank(a) - rank(b) })
	for _, r := range statics {
		fault := ""
		if r.answer.block == nil && !r.LookupOnly {
			fault = s.enter(r, Value{Prefix: r.Static})
		}
		switch b := r.answer.block; {
		case fault != "" || b == nil || b.Section != Subnets:
		case b.Prefix.Bits() != r.Static.Bits():
			fault = "lies in subnet " + b.Prefix.String() + ", which has another length"
		case r.IsGateway && r.Whole && b.Gateway != r.Static.Addr():
			b.Gateway = r.Static.Addr()
			delete(s.inside, b)
			if i := slices.IndexFunc(b.Leases, func(l *Lease) bool { return !l.Reserved && l.Prefix.Contains(b.Gateway) }); i >= 0 {
				fault = "cannot be the gateway, since it is " + b.Leases[i].String()
			}
		case r.IsGateway && b.Gateway != r.Static.Addr():
			fault = fmt.Sprintf("cannot be the gateway, since the plan of cluster %s has %s", s.Cluster, b.Gateway)
		}
		if fault != "" {
			s.fail(r.From.Errorf("spec.prefix", "%s %s; ask for another, or change the plan", r.Static, fault))
		}
	}
}

// adoptAddresses enters the values that packages hold and the plan lacks.
func (s *site) adoptAddresses() {
	for _, r := range s.requests {
		current := r.Current.Prefix
		if r.answer.block != nil || !current.IsValid() || r.Static.IsValid() || r.LookupOnly {
			continue
		}
		var fault string
		switch {
		case current.Addr().Is6() != r.IPv6:
			fault = "is not " + family(r.IPv6)
		case r.Bits != 0 && (r.Bits != current.Bits() || !r.Whole && current != current.Masked()):
			fault = fmt.Sprintf("is not a /%d block", r.Bits)
		case !slices.ContainsFunc(s.Blocks, func(b *Block) bool { return b.Prefix.Contains(current.Addr()) && s.isChosenBlock(r, b) }) &&
			len(selected(r, s.sourcesAround(r.Network, r.Section, current))) == 0:
			fault = fmt.Sprintf("is outside the prefixes of network %s that it selects", r.Network)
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
	var home *Block
	for _, b := range s.Blocks {
		if b.Network == r.Network && b.Section == r.Section && b.Section != Aggregates && !b.Reserved && Covers(b.Prefix, key) {
			home = b
		}
	}
	if home != nil && home.Prefix == key && !r.wantsAddress() && (r.Whole || r.Static.IsValid() || r.Section == Loopbacks) {
		return s.holdBlock(r, home)
	}
	if home == nil || r.Whole {
		home, fault = s.newHome(r, value)
		if fault != "" {
			return fault
		}
		s.add(home)
		if home.Holder != "" {
			r.answer, s.labels[home] = entry{block: home}, r.Labels
			return ""
		}
	}
	if r.IsGateway {
		r.answer = entry{block: home}
		return ""
	}
	return s.lease(r, home, key)
}

// holdBlock gives a request a block that the cluster has already.
func (s *site) holdBlock(r *Request, b *Block) (fault string) {
	if b.Holder != "" && (!b.Retired || r.Hinted) {
		return fmt.Sprintf("is %s in cluster %s", b.Hold, s.Cluster)
	}
	b.Hold = Hold{Holder: r.Holder}
	r.answer, s.labels[b] = entry{block: b}, r.Labels
	s.Added++
	return ""
}

// newHome returns the block that a value needs: its subnet, the pool block around it, or the value itself.
func (s *site) newHome(r *Request, value Value) (b *Block, fault string) {
	b = &Block{Network: r.Network, Section: r.Section, Prefix: value.Prefix.Masked()}
	address := value.Prefix.Addr()
	switch {
	case r.wantsAddress():
		b.Gateway = value.Gateway
		if r.IsGateway {
			b.Gateway = address
		} else if !b.Gateway.IsValid() {
			b.Gateway = firstHost(b.Prefix)
			if b.Gateway == address && !r.Static.IsValid() {
				b.Gateway = address.Next()
			}
		}
		if !isHost(b.Prefix, b.Gateway) {
			return nil, fmt.Sprintf("has the gateway %s, which is not a host address of its subnet", b.Gateway)
		}
		if !r.IsGateway {
			if fault := leaseFault(b, &Lease{Prefix: single(address)}); fault != "" {
				return nil, fault
			}
		}
	case r.Section == Pools && !r.Static.IsValid():
		wide := &Block{Network: r.Network, Section: Pools, Prefix: netip.PrefixFrom(address, min(s.Lengths.Of(Pools, r.IPv6), b.Prefix.Bits())).Masked()}
		if _, blocked := s.obstacle(wide); !blocked && s.misplaced(wide) == "" {
			return wide, ""
		}
	default:
		b.Holder, b.NetworkName = r.Holder, r.Labels[nameLabel]
	}
	if s.misplaced(b) != "" {
		return nil, fmt.Sprintf("is outside network %s's prefixes of role %s", r.Network, r.Section.Role())
	}
	if other, blocked := s.obstacle(b); blocked {
		return nil, "overlaps " + other.String()
	}
	return b, ""
}

func (s *site) add(b *Block) {
	s.Blocks = append(s.Blocks, b)
	if b.Section == Aggregates {
		s.aggregates = append(s.aggregates, b)
	}
	s.place(b)
	if b.Holder != "" {
		s.Added++
	}
}

// lease enters a lease, in place of the retired ones that are in its way. A mere hint displaces nothing.
func (s *site) lease(r *Request, b *Block, key netip.Prefix) (fault string) {
	l := &Lease{Prefix: key, Hold: Hold{Holder: r.Holder}}
	if !s.freeIn(b).isFree(key) {
		trial := *b
		trial.Leases = slices.DeleteFunc(slices.Clone(b.Leases), func(old *Lease) bool {
			return old.Retired && !r.Hinted && old.Prefix.Overlaps(key)
		})
		if fault := leaseFault(&trial, l); fault != "" {
			return fault + " in cluster " + s.Cluster
		}
		b.Leases = trial.Leases
		delete(s.inside, b)
	}
	s.freeIn(b).take(key)
	b.Leases, r.answer = append(b.Leases, l), entry{b, l}
	s.Added++
	return ""
}

package show

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/gaissmai/bart"

	"github.com/specialize/specialize/internal/view/overview"
)

// holding is a value that a package of a site holds.
type holding struct {
	site, function, network string
	address                 netip.Prefix
}

// conflicts has, for each value that a package holds within another site's block, that other site.
type conflicts map[holding]*overview.Site

func conflictsOf(o *overview.Overview) conflicts {
	owners := map[string]*bart.Table[[]*overview.Site]{}
	for i, s := range o.Sites {
		for _, a := range s.Allocations {
			block := cmp.Or(a.Subnet, a.Address).Masked()
			if !block.IsValid() || a.Use == overview.Unplanned || a.Use == overview.Reserved || s.Name == "" {
				continue
			}
			if owners[a.Network] == nil {
				owners[a.Network] = &bart.Table[[]*overview.Site]{}
			}
			sites, _ := owners[a.Network].Get(block)
			owners[a.Network].Insert(block, slices.Compact(append(sites, &o.Sites[i])))
		}
	}
	found := conflicts{}
	for _, s := range o.Sites {
		for _, a := range s.Allocations {
			if s.Name == "" || a.Function == "" || a.Use == overview.Retired || !a.Address.IsValid() || owners[a.Network] == nil {
				continue
			}
			for _, sites := range owners[a.Network].Supernets(cmp.Or(hostPrefix(a), a.Address)) {
				i := slices.IndexFunc(sites, func(owner *overview.Site) bool { return owner.Name != s.Name })
				if i >= 0 {
					found[holding{s.Name, a.Function, a.Network, a.Address}] = sites[i]
				}
			}
		}
	}
	return found
}

// hostPrefix returns an address without its subnet's length. It is not valid for a block.
func hostPrefix(a overview.Allocation) netip.Prefix {
	address := hostOf(a).Addr()
	if !address.IsValid() {
		return netip.Prefix{}
	}
	return netip.PrefixFrom(address, address.BitLen())
}

// owner returns the other site that has the addresses of an allocation, or nil.
func (c conflicts) owner(s *overview.Site, a overview.Allocation) *overview.Site {
	return c[holding{s.Name, a.Function, a.Network, a.Address}]
}

// ownersFor returns the other sites whose addresses a function holds.
func (c conflicts) ownersFor(m member) []*overview.Site {
	var owners []*overview.Site
	for _, a := range m.Site.Allocations {
		owner := c.owner(m.Site, a)
		if a.Function == m.Name && owner != nil && !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	return owners
}

// flag returns a copy of the overview in which no function with a conflict is ready.
func (c conflicts) flag(o *overview.Overview) *overview.Overview {
	flagged := *o
	flagged.Sites = slices.Clone(o.Sites)
	for i := range flagged.Sites {
		s := &flagged.Sites[i]
		s.Functions = slices.Clone(s.Functions)
		for _, a := range s.Allocations {
			owner := c.owner(s, a)
			if owner == nil {
				continue
			}
			for j := range s.Functions {
				if f := &s.Functions[j]; f.Name == a.Function {
					reason := fmt.Sprintf("it holds %s in network %s, where that belongs to %s", a.Address, a.Network, owner.Name)
					f.State, f.Reasons = overview.NotReady, append([]string{reason}, f.Reasons...)
				}
			}
		}
	}
	return &flagged
}

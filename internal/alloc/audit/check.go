package audit

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/ledger"
)

// held is a use together with its package.
type held struct {
	*Use
	pkg *Package
}

func (h held) where() string {
	if h.pkg.Cluster == "" {
		return h.Label
	}
	return h.Label + " in cluster " + h.pkg.Cluster
}

func (h held) clash(other held, format string, args ...any) error {
	return h.From.Errorf("", "has %s on %s, and %s has %s on %s: %s; change one, or put both below one plan root and run once with reallocate=%s",
		h.Use, h.where(), other.From, other.Use, other.where(), fmt.Sprintf(format, args...), cmp.Or(h.pkg.Cluster, "<cluster>"))
}

// Check returns an error for each value that collides with another or disagrees with its cluster's plan.
func Check(packages []*Package, plans []*ledger.Plan) error {
	var errs []error
	var prefixes, vlans []held
	attachments := map[string][]nodelinks.Use{}
	for _, p := range packages {
		errs = append(errs, p.Faults...)
		if p.Cluster != "" {
			attachments[p.Cluster] = append(attachments[p.Cluster], p.Attachments...)
		}
		for i := range p.Uses {
			if h := (held{&p.Uses[i], p}); h.VLAN == 0 {
				prefixes = append(prefixes, h)
			} else if p.Cluster != "" {
				vlans = append(vlans, h)
			}
		}
	}
	errs = append(errs, checkNumbers(packages, plans)...)
	errs = append(errs, nodelinks.CheckClusters(attachments))
	return errors.Join(slices.Concat(errs, checkPrefixes(prefixes), checkVLANs(vlans), checkPlans(slices.Concat(prefixes, vlans), plans))...)
}

// checkPrefixes sweeps each network in address order, in which a prefix comes right before all that lie within it.
func checkPrefixes(uses []held) (errs []error) {
	slices.SortStableFunc(uses, func(a, b held) int {
		if a.Network != b.Network {
			return strings.Compare(a.Network, b.Network)
		}
		return cmp.Or(a.Prefix.Masked().Compare(b.Prefix.Masked()), a.Prefix.Addr().Compare(b.Prefix.Addr()))
	})
	var outer, previous held
	for _, h := range uses {
		switch {
		case !h.Block && h.Prefix.Addr() == h.Gateway:
			errs = append(errs, h.From.Errorf("", "has %s on %s, which is its own gateway; give it another address", h.Use, h.where()))
		case outer.Use == nil || outer.Network != h.Network || !outer.Prefix.Overlaps(h.Prefix):
		case !h.Block && !previous.Block && h.Prefix.Addr() == previous.Prefix.Addr():
			errs = append(errs, h.clash(previous, "the address is a duplicate in network %s", h.Network))
		case h.Block || outer.Block:
			errs = append(errs, h.clash(outer, "a pool overlaps the other in network %s", h.Network))
		case h.pkg.Cluster != outer.pkg.Cluster && h.pkg.Cluster != "" && outer.pkg.Cluster != "", h.Prefix.Bits() != outer.Prefix.Bits():
			errs = append(errs, h.clash(outer, "the subnets overlap in network %s", h.Network))
		case h.Gateway != outer.Gateway && h.Gateway.IsValid() && outer.Gateway.IsValid():
			errs = append(errs, h.clash(outer, "one subnet has two gateways in network %s", h.Network))
		}
		previous = h
		if outer.Use == nil || outer.Network != h.Network || !outer.Prefix.Overlaps(h.Prefix) {
			outer = h
		}
	}
	return errs
}

func checkVLANs(uses []held) (errs []error) {
	type id struct {
		cluster string
		vlan    int
	}
	byID, byNetwork := map[id]held{}, map[[2]string]held{}
	for _, h := range uses {
		idKey, networkKey := id{h.pkg.Cluster, h.VLAN}, [2]string{h.pkg.Cluster, h.Network}
		if first, known := byID[idKey]; !known {
			byID[idKey] = h
		} else if first.Network != h.Network {
			errs = append(errs, h.clash(first, "networks %s and %s share a duplicate VLAN", h.Network, first.Network))
		}
		if first, known := byNetwork[networkKey]; !known {
			byNetwork[networkKey] = h
		} else if first.VLAN != h.VLAN {
			errs = append(errs, h.clash(first, "network %s has two VLANs in one cluster", h.Network))
		}
	}
	return errs
}

// checkPlans looks each use up in its plan. A network that no plan has is the author's own affair.
func checkPlans(uses []held, plans []*ledger.Plan) (errs []error) {
	type key struct {
		cluster, network string
		prefix           netip.Prefix
	}
	type entry struct {
		*ledger.Block
		hold ledger.Hold
	}
	byCluster, planned, entries := map[string]*ledger.Plan{}, map[string]bool{}, map[key]entry{}
	for _, p := range plans {
		byCluster[p.Cluster] = p
		for _, b := range p.Blocks {
			planned[b.Network], entries[key{p.Cluster, b.Network, b.Prefix}] = true, entry{b, b.Hold}
			for _, l := range b.Leases {
				entries[key{p.Cluster, b.Network, l.Prefix}] = entry{b, l.Hold}
			}
		}
	}
	for _, h := range uses {
		plan := byCluster[h.pkg.Cluster]
		if h.pkg.Cluster == "" || !planned[h.Network] {
			continue
		}
		if plan == nil {
			errs = append(errs, h.From.Errorf("", "has addresses in cluster %s, which has no plan; restore the plan from git, "+
				"or run once with reallocate=%s", h.pkg.Cluster, h.pkg.Cluster))
			continue
		}
		value, says := h.Prefix, ""
		if !h.Block && h.VLAN == 0 {
			value = netip.PrefixFrom(value.Addr(), value.Addr().BitLen())
		}
		switch e, known := entries[key{plan.Cluster, h.Network, value}]; {
		case h.VLAN != 0:
			says = vlanSays(plan, h)
		case isReserved(plan, h.Network, value):
		case !known || e.hold.Holder == "":
			says = "has no such lease" + leasesOf(plan, h)
		case e.hold.Retired || e.hold.Package() != h.pkg.Name || !h.Block && e.hold.Holder != h.pkg.Name+"/"+h.Label:
			says = "has it " + e.hold.String() + leasesOf(plan, h)
		case !h.Block && e.Section == ledger.Subnets && (e.Prefix.Bits() != h.Prefix.Bits() || e.Gateway.IsValid() && e.Gateway != h.Gateway):
			says = fmt.Sprintf("has subnet %s with the gateway %s", e.Prefix, e.Gateway)
		}
		if says != "" {
			errs = append(errs, h.From.Errorf("", "has %s on %s, and %s %s; run fleet or render on the plan root, which makes them agree",
				h.Use, h.where(), cmp.Or[fmt.Stringer](plan.From, newPlan(plan.Cluster)), says))
		}
	}
	return errs
}

// newPlan names a plan that has no object yet.
type newPlan string

func (cluster newPlan) String() string { return "the plan of " + string(cluster) }

func vlanSays(plan *ledger.Plan, h held) string {
	says := "has no VLAN for network " + h.Network
	for _, v := range plan.VLANs {
		if covers := v.IDs.Overlaps(ledger.IDs{First: h.VLAN, Last: h.VLAN}); covers && (v.Reserved || v.Network == h.Network && !v.Retired) {
			return ""
		} else if v.Network == h.Network && !v.Retired {
			says = fmt.Sprintf("has VLAN %s for network %s", v.IDs, h.Network)
		}
	}
	return says
}

func isReserved(plan *ledger.Plan, network string, value netip.Prefix) bool {
	return slices.ContainsFunc(plan.Blocks, func(b *ledger.Block) bool {
		return b.Network == network && ledger.Covers(b.Prefix, value) &&
			(b.Reserved || slices.ContainsFunc(b.Leases, func(l *ledger.Lease) bool { return l.Reserved && ledger.Covers(l.Prefix, value) }))
	})
}

// leasesOf says what the plan has for the use's holder instead.
func leasesOf(plan *ledger.Plan, h held) string {
	var values []string
	holder := h.pkg.Name + "/" + h.Label
	for _, b := range plan.Blocks {
		for _, l := range b.Leases {
			if b.Network == h.Network && !l.Retired && (l.Holder == holder || strings.HasPrefix(l.Holder, holder+"/")) {
				values = append(values, ledger.Key(l.Prefix))
			}
		}
	}
	if values == nil {
		return ""
	}
	return fmt.Sprintf(", but %s for %s", strings.Join(values, " and "), holder)
}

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

// where names the interface, data network or claim that has a value.
func where(e *ledger.Entry) string {
	if e.Cluster == "" {
		return e.Requirement()
	}
	return e.Requirement() + " in cluster " + e.Cluster
}

func clash(e, other *ledger.Entry, format string, args ...any) error {
	return e.From.Errorf("", "has %s on %s, and %s has %s on %s: %s; change one, or put both below one plan root and run once with --reallocate=%s",
		e, where(e), other.From, other, where(other), fmt.Sprintf(format, args...), cmp.Or(e.Cluster, "<cluster>"))
}

// Check returns an error for each value that collides with another or disagrees with its cluster's plan.
func Check(packages []*Package, plans []*ledger.Plan) error {
	var errs []error
	var prefixes, vlans []*ledger.Entry
	attachments := map[string][]nodelinks.Use{}
	for _, p := range packages {
		errs = append(errs, p.Faults...)
		if p.Cluster != "" {
			attachments[p.Cluster] = append(attachments[p.Cluster], p.Attachments...)
		}
		for _, e := range p.Uses {
			if e.Section != ledger.VLANs {
				prefixes = append(prefixes, e)
			} else if p.Cluster != "" {
				vlans = append(vlans, e)
			}
		}
	}
	errs = append(errs, checkNumbers(packages, plans)...)
	errs = append(errs, nodelinks.CheckClusters(attachments))
	return errors.Join(slices.Concat(errs, checkPrefixes(prefixes), checkVLANs(vlans), checkPlans(slices.Concat(prefixes, vlans), plans))...)
}

// checkPrefixes goes through each network in address order, in which a prefix comes right before all that lie within it.
func checkPrefixes(uses []*ledger.Entry) (errs []error) {
	// An address takes its whole subnet from other clusters.
	span := func(e *ledger.Entry) netip.Prefix { return e.Value().Prefix.Masked() }
	slices.SortStableFunc(uses, func(a, b *ledger.Entry) int {
		return cmp.Or(strings.Compare(a.Network, b.Network), span(a).Compare(span(b)), a.Prefix.Addr().Compare(b.Prefix.Addr()))
	})
	var outer, previous *ledger.Entry
	for _, e := range uses {
		if outer == nil || outer.Network != e.Network || !span(outer).Overlaps(span(e)) {
			outer = e
		}
		gateway, outerGateway := e.Value().Gateway, outer.Value().Gateway
		inOtherCluster := e.Cluster != outer.Cluster && e.Cluster != "" && outer.Cluster != ""
		switch {
		case e.Prefix.Addr() == gateway:
			errs = append(errs, e.From.Errorf("", "has %s on %s, which is its own gateway; give it another address", e, where(e)))
		case e == outer:
		case e.Section == ledger.Pools || outer.Section == ledger.Pools:
			errs = append(errs, clash(e, outer, "a pool overlaps the other in network %s", e.Network))
		case e.Prefix == previous.Prefix:
			errs = append(errs, clash(e, previous, "the address is a duplicate in network %s", e.Network))
		case inOtherCluster || span(e) != span(outer):
			errs = append(errs, clash(e, outer, "the subnets overlap in network %s", e.Network))
		case gateway != outerGateway && gateway.IsValid() && outerGateway.IsValid():
			errs = append(errs, clash(e, outer, "one subnet has two gateways in network %s", e.Network))
		}
		previous = e
	}
	return errs
}

func checkVLANs(uses []*ledger.Entry) (errs []error) {
	type id struct {
		cluster string
		vlan    ledger.Range
	}
	byID, byNetwork := map[id]*ledger.Entry{}, map[[2]string]*ledger.Entry{}
	for _, e := range uses {
		idKey, networkKey := id{e.Cluster, e.Range}, [2]string{e.Cluster, e.Network}
		if first := byID[idKey]; first == nil {
			byID[idKey] = e
		} else if first.Network != e.Network {
			errs = append(errs, clash(e, first, "networks %s and %s share a duplicate VLAN", e.Network, first.Network))
		}
		if first := byNetwork[networkKey]; first == nil {
			byNetwork[networkKey] = e
		} else if first.Range != e.Range {
			errs = append(errs, clash(e, first, "network %s has two VLANs in one cluster", e.Network))
		}
	}
	return errs
}

// checkPlans looks each value up in its plan. A network that no plan has is the author's own affair.
func checkPlans(uses []*ledger.Entry, plans []*ledger.Plan) (errs []error) {
	type key struct {
		cluster, network string
		prefix           netip.Prefix
	}
	byCluster, planned, entries := map[string]*ledger.Plan{}, map[string]bool{}, map[key]*ledger.Entry{}
	for _, p := range plans {
		byCluster[p.Cluster] = p
		for e := range p.Entries() {
			if e.Prefix.IsValid() {
				planned[e.Network] = true
				entries[key{p.Cluster, e.Network, e.Prefix}] = e
			}
		}
	}
	for _, use := range uses {
		plan := byCluster[use.Cluster]
		if use.Cluster == "" || !planned[use.Network] {
			continue
		}
		if plan == nil {
			errs = append(errs, use.From.Errorf("", "has addresses in cluster %s, which has no plan; restore the plan from git, "+
				"or run once with --reallocate=%[1]s", use.Cluster))
			continue
		}
		var says string
		if use.Section == ledger.VLANs {
			says = vlanSays(plan, use)
		} else {
			says = entrySays(plan, entries[key{plan.Cluster, use.Network, use.Prefix}], use)
		}
		if says != "" {
			errs = append(errs, use.From.Errorf("", "has %s on %s, and %s %s; run fleet or render on the plan root, which makes them agree",
				use, where(use), cmp.Or[fmt.Stringer](plan.From, newPlan(plan.Cluster)), says))
		}
	}
	return errs
}

// newPlan names a plan that has no object yet.
type newPlan string

func (cluster newPlan) String() string { return "the plan of " + string(cluster) }

// entrySays tells how the plan's entry for a value, which may be nil, differs from its use. It returns "" if they agree.
func entrySays(plan *ledger.Plan, e, use *ledger.Entry) string {
	says := ""
	switch {
	case e == nil || e.Holder == "":
		says = "has no such lease" + leasesOf(plan, use)
	case e.Retired || e.Package() != use.Package() || use.Section != ledger.Pools && e.Holder != use.Holder:
		says = "has it " + e.Whose() + leasesOf(plan, use)
	case e.IsAddress() && (e.Block.Prefix != use.Home().Prefix || e.Block.Gateway.IsValid() && e.Block.Gateway != use.Home().Gateway):
		says = fmt.Sprintf("has subnet %s with the gateway %s", e.Block.Prefix, e.Block.Gateway)
	}
	if says == "" || isReserved(plan, use) {
		return ""
	}
	return says
}

func vlanSays(plan *ledger.Plan, use *ledger.Entry) string {
	says := "has no VLAN for network " + use.Network
	for _, v := range plan.VLANs {
		isNetworks := v.Network == use.Network && !v.Retired
		if v.Range.Overlaps(use.Range) && (v.Reserved || isNetworks) {
			return ""
		}
		if isNetworks {
			says = fmt.Sprintf("has %s for network %s", v, use.Network)
		}
	}
	return says
}

func isReserved(plan *ledger.Plan, use *ledger.Entry) bool {
	for e := range plan.Entries() {
		if e.Reserved && e.Network == use.Network && ledger.Covers(e.Prefix, use.Prefix) {
			return true
		}
	}
	return false
}

// leasesOf says what the plan has for the value's holder instead.
func leasesOf(plan *ledger.Plan, use *ledger.Entry) string {
	var values []string
	for e := range plan.Entries() {
		isOwn := e.Holder == use.Holder || strings.HasPrefix(e.Holder, use.Holder+"/")
		if e.Block != nil && e.Network == use.Network && !e.Retired && isOwn {
			values = append(values, e.Key())
		}
	}
	if values == nil {
		return ""
	}
	return fmt.Sprintf(", but %s for %s", strings.Join(values, " and "), use.Holder)
}

// Package explain is `specialize explain`. It says who holds an address, and why a package is as it is.
package explain

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// ParseAddress reads an address or a prefix as people paste one: also with a port, in brackets or in quotes.
func ParseAddress(text string) (netip.Prefix, bool) {
	text = strings.Trim(text, `"', `)
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		text = withPort.Addr().String()
	}
	if address, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		address = address.Unmap().WithZone("")
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	if prefix != prefix.Masked() { // an address with its subnet's length, as packages show it
		prefix = netip.PrefixFrom(prefix.Addr(), prefix.Addr().BitLen())
	}
	return prefix, err == nil
}

// plan is a cluster's plan with the object that it was read from.
type plan struct {
	*ledger.Plan
	object *krm.Object
	list   *krm.List
}

func plansIn(list *krm.List) []plan {
	var plans []plan
	for _, o := range list.Of(siteplan.Type()) {
		if siteplan.IsPlan(o) && !layout.Holds(layout.Blueprints, o.Path) {
			plans = append(plans, plan{siteplan.Read(o), o, list})
		}
	}
	return plans
}

// place returns the file and the line of an entry.
func (p plan) place(e *ledger.Entry) string {
	return fmt.Sprintf("%s:%d", p.object.Path, p.list.Line(p.field(e)))
}

func (p plan) field(e *ledger.Entry) krm.Field {
	switch {
	case e.Block != nil:
		return entryAt(p.field(e.Block).Get("leases"), e.Prefix)
	case e.Section == ledger.VLANs:
		return p.object.Get("spec", "vlans", e.Key())
	case e.Section == ledger.Numbers:
		return p.object.Get("spec", "numbers", e.Network, e.Key())
	}
	return entryAt(p.object.Get("spec", "networks", e.Network, string(e.Section)), e.Prefix)
}

func entryAt(entries krm.Field, want netip.Prefix) krm.Field {
	for key, field := range entries.Entries() {
		if typed, _ := ParseAddress(key); typed == want {
			return field
		}
	}
	return entries
}

// whose says who has an entry.
func (p plan) whose(h ledger.Hold) string {
	switch {
	case h.Reserved:
		return "reserved in the plan of " + p.Cluster
	case h.Retired && h.Holder == "":
		return "retired on " + p.Cluster
	case h.Retired:
		return "retired, and was held by " + h.Holder + " on " + p.Cluster
	}
	return "held by " + h.Holder + " on " + p.Cluster
}

// Address returns a line for each thing that the plans and the Networks say about an address or a prefix.
func Address(list *krm.List, query netip.Prefix) ([]string, error) {
	var lines []string
	planned := map[string]bool{}
	for _, p := range plansIn(list) {
		for _, b := range p.Blocks {
			if b.Prefix.Overlaps(query) {
				lines = append(lines, p.inBlock(b, query)...)
				planned[b.Network] = true
			}
		}
	}
	packages := list.Packages()
	set := networks.NewSet(networks.Read(packages[0]))
	for _, pkg := range packages[1:] {
		set.Add(networks.Read(pkg))
	}
	defined := set.All()
	for _, name := range slices.Sorted(maps.Keys(defined)) {
		i := slices.IndexFunc(defined[name].Prefixes, func(p ledger.Prefix) bool { return p.Overlaps(query) })
		if i >= 0 && !planned[name] {
			lines = append(lines, fmt.Sprintf("%s is unassigned: it is in network %s (%s), and no cluster has a subnet or a pool there",
				ledger.Key(query), name, defined[name].Prefixes[i].Prefix))
		}
	}
	if lines == nil {
		lines = []string{ledger.Key(query) + " is in no plan and in no Network here"}
	}
	return lines, list.Err()
}

func (p plan) inBlock(b *ledger.Entry, query netip.Prefix) []string {
	asked := ledger.Key(query)
	block := fmt.Sprintf("%s %s in network %s", b.Section.Noun(), ledger.Key(b.Prefix), b.Network)
	var lines []string
	for _, l := range b.Leases {
		switch {
		case !l.Prefix.Overlaps(query):
		case ledger.Covers(l.Prefix, query) && l.Prefix != query:
			noun := "pool"
			if b.Section != ledger.Pools {
				noun = "block"
			}
			return []string{fmt.Sprintf("%s is in the %s %s of network %s, which is %s (%s)", asked, noun, l.Prefix, b.Network, p.whose(l.Hold), p.place(l))}
		case l.Prefix == query:
			return []string{fmt.Sprintf("%s is %s, in the %s (%s)", asked, p.whose(l.Hold), block, p.place(l))}
		default:
			lines = append(lines, fmt.Sprintf("  %s is %s (%s)", ledger.Key(l.Prefix), p.whose(l.Hold), p.place(l)))
		}
	}
	relation := "is in"
	if b.Prefix == query {
		relation = "is"
	} else if ledger.Covers(query, b.Prefix) {
		relation = "contains"
	}
	var first string
	switch {
	case query.IsSingleIP() && query.Addr() == b.Gateway:
		first = fmt.Sprintf("%s is the gateway of %s's %s", asked, p.Cluster, block)
	case b.Hold != ledger.Hold{}:
		first = fmt.Sprintf("%s %s the %s, which is %s", asked, relation, block, p.whose(b.Hold))
	case relation == "is in" && lines == nil:
		first = fmt.Sprintf("%s is unassigned, in %s's %s", asked, p.Cluster, block)
	default:
		first = fmt.Sprintf("%s %s %s's %s", asked, relation, p.Cluster, block)
	}
	return slices.Insert(lines, 0, first+" ("+p.place(b)+")")
}

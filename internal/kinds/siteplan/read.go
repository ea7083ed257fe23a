package siteplan

import (
	"cmp"
	"net/netip"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Read reads the entries of a plan or a slice. People type these, so an unknown field is a fault like any other.
func Read(o *krm.Object) *ledger.Plan {
	if version := o.Get("apiVersion"); version.Text() != function.APIVersion {
		version.Failf("is %s, and this release reads only %s; use a later release", version.Text(), function.APIVersion)
	}
	o.Root().Only("apiVersion", "kind", "metadata", "spec", "status")
	spec := o.Get("spec")
	planKeys, networkKeys := []string{"cluster", "vlans", "networks", "numbers"}, []string{"subnets", "pools", "loopbacks", "aggregates"}
	if IsSlice(o) {
		planKeys, networkKeys = append(planKeys, "package", "peers", "patches"), append(networkKeys, "routes", "namedRoutes")
	}
	spec.Only(planKeys...)
	p := &ledger.Plan{Cluster: spec.Get("cluster").Text(), From: diag.OriginOf(o)}
	if !layout.IsName(p.Cluster) {
		spec.Get("cluster").Failf("%q %s", p.Cluster, layout.NameRule)
	}
	for key, field := range spec.Get("vlans").Entries() {
		field.Only("network", "holder", "reserved", "retired", "description")
		ids, err := ledger.ParseVLANs(key)
		add(p, &ledger.Entry{Section: ledger.VLANs, Network: field.Get("network").Text(), Range: ids}, field, err)
	}
	for network, sections := range spec.Get("networks").Entries() {
		sections.Only(networkKeys...)
		for _, section := range ledger.Sections() {
			for key, field := range sections.Get(string(section)).Entries() {
				readBlock(p, &ledger.Entry{Section: section, Network: network}, key, field)
			}
		}
	}
	for pool, numbers := range spec.Get("numbers").Entries() {
		for key, field := range numbers.Entries() {
			field.Only("holder", "reserved", "retired", "description", "within")
			run, err := ledger.ParseNumbers(key)
			add(p, &ledger.Entry{Section: ledger.Numbers, Network: pool, Range: run, Within: field.Get("within").Strings()}, field, err)
		}
	}
	return p
}

// add reads whose an entry is, and puts it into the plan. It reports whether the entry and its key are valid.
func add(p *ledger.Plan, e *ledger.Entry, field krm.Field, keyErr error) bool {
	e.Hold = ledger.Hold{Holder: field.Get("holder").Text(), Reserved: field.Get("reserved").Bool(), Retired: field.Get("retired").Bool()}
	e.Description = field.Get("description").Text()
	if err := cmp.Or(keyErr, e.Validate()); err != nil {
		field.Failf("%v", err)
		return false
	}
	if e.Prefix.IsValid() && e.Holder != "" && e.Requirement() == "" {
		field.Get("holder").Failf("%q names no package; write <package>/<requirement>, such as upf/n6", e.Holder)
	}
	p.Add(e)
	return true
}

func readBlock(p *ledger.Plan, b *ledger.Entry, key string, field krm.Field) {
	switch b.Section {
	case ledger.Subnets:
		field.Only("networkName", "gateway", "leases", "holder", "reserved", "retired", "description")
	case ledger.Aggregates:
		field.Only("networkName", "holder", "reserved", "retired", "description")
	default:
		field.Only("networkName", "leases", "holder", "reserved", "retired", "description")
	}
	prefix, err := parse.Block(key)
	b.Prefix = prefix
	b.NetworkName = field.Get("networkName").Text()
	b.Gateway = parse.Field(field.Get("gateway"), parse.Address)
	if !add(p, b, field, err) {
		return
	}
	if b.Reserved && field.Get("leases").Len() > 0 {
		field.Failf("is reserved, and so can have no leases; keep one of the two")
	}
	for key, field := range field.Get("leases").Entries() {
		field.Only("holder", "reserved", "retired", "description")
		prefix, err := leasePrefix(b, key)
		add(p, b.NewLease(prefix, ledger.Hold{}), field, err)
	}
}

// leasePrefix reads a lease's key. An address may be typed with its subnet's length, as packages show it.
func leasePrefix(b *ledger.Entry, key string) (netip.Prefix, error) {
	if p, err := parse.Prefix(key); err == nil && b.Section == ledger.Subnets && p.Bits() == b.Prefix.Bits() && p != b.Prefix {
		return ledger.Single(p.Addr()), nil
	}
	return parse.Block(key)
}

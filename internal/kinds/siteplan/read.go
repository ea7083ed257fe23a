package siteplan

import (
	"net/netip"
	"strings"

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
		if v := readVLAN(key, field); v != nil {
			p.VLANs = append(p.VLANs, v)
		}
	}
	for network, sections := range spec.Get("networks").Entries() {
		sections.Only(networkKeys...)
		for _, section := range ledger.Sections() {
			for key, field := range sections.Get(string(section)).Entries() {
				if b := readBlock(section, key, field); b != nil {
					b.Network = network
					p.Blocks = append(p.Blocks, b)
				}
			}
		}
	}
	for pool, numbers := range spec.Get("numbers").Entries() {
		for key, field := range numbers.Entries() {
			if n := readNumber(pool, key, field); n != nil {
				p.Numbers = append(p.Numbers, n)
			}
		}
	}
	return p
}

func readNumber(pool, key string, field krm.Field) *ledger.Number {
	field.Only("holder", "reserved", "retired", "description")
	numbers, err := ledger.ParseRange(key)
	n := &ledger.Number{Pool: pool, Range: numbers, Hold: readHold(field), Description: field.Get("description").Text()}
	switch {
	case err != nil:
		field.Failf("%v", err)
	case n.Holder == "" && !n.Reserved:
		field.Failf("does not say whose it is; give it a holder, or reserved: true")
	case !n.Reserved && numbers.Len() > 1:
		field.Failf("gives %s a range; give it one number", n.Holder)
	default:
		return n
	}
	return nil
}

func readVLAN(key string, field krm.Field) *ledger.VLAN {
	field.Only("network", "holder", "reserved", "retired", "description")
	ids, err := ledger.ParseIDs(key)
	v := &ledger.VLAN{IDs: ids, Network: field.Get("network").Text(), Hold: readHold(field), Description: field.Get("description").Text()}
	switch {
	case err != nil:
		field.Failf("%v", err)
	case v.Network == "" && v.Holder == "" && !v.Reserved:
		field.Failf("does not say whose it is; give it a network, a holder, or reserved: true")
	case v.Network != "" && v.Holder != "":
		field.Failf("has both a network and a holder; keep one")
	case v.Network != "" && !v.Reserved && ids.Len() > 1:
		field.Failf("gives network %s a range; give it one id", v.Network)
	default:
		return v
	}
	return nil
}

func readHold(field krm.Field) ledger.Hold {
	h := ledger.Hold{Holder: field.Get("holder").Text(), Reserved: field.Get("reserved").Bool(), Retired: field.Get("retired").Bool()}
	if h.Reserved && (h.Holder != "" || h.Retired) {
		field.Failf("is reserved, and so can have no holder and cannot be retired; keep one, and say who uses it in its description")
	}
	return h
}

func readAddressHold(field krm.Field) ledger.Hold {
	h := readHold(field)
	if h.Holder != "" && !strings.Contains(h.Holder, "/") {
		field.Get("holder").Failf("%q names no package; write <package>/<requirement>, such as upf/n6", h.Holder)
	}
	return h
}

func readBlock(section ledger.Section, key string, field krm.Field) *ledger.Block {
	switch section {
	case ledger.Subnets:
		field.Only("networkName", "gateway", "leases", "holder", "reserved", "retired", "description")
	case ledger.Aggregates:
		field.Only("networkName", "holder", "reserved", "retired", "description")
	default:
		field.Only("networkName", "leases", "holder", "reserved", "retired", "description")
	}
	prefix, err := parse.Block(key)
	if err != nil {
		field.Failf("%v", err)
		return nil
	}
	if section == ledger.Subnets && prefix.IsSingleIP() {
		field.Failf("is an address; write it under the leases of its subnet")
		return nil
	}
	b := &ledger.Block{
		Section: section, Prefix: prefix, Hold: readAddressHold(field), Description: field.Get("description").Text(),
		NetworkName: field.Get("networkName").Text(), Gateway: parse.Field(field.Get("gateway"), parse.Address),
	}
	if b.Reserved && field.Get("leases").Len() > 0 {
		field.Failf("is reserved, and so can have no leases; keep one of the two")
	}
	for key, field := range field.Get("leases").Entries() {
		field.Only("holder", "reserved", "retired", "description")
		prefix, err := leasePrefix(b, key)
		l := &ledger.Lease{Prefix: prefix, Hold: readAddressHold(field), Description: field.Get("description").Text()}
		switch {
		case err != nil:
			field.Failf("%v", err)
		case l.Holder == "" && !l.Reserved:
			field.Failf("does not say whose it is; give it a holder, or reserved: true")
		case section == ledger.Subnets && !l.Reserved && !prefix.IsSingleIP():
			field.Failf("is a block, and a holder in a subnet has one address; write that address")
		default:
			b.Leases = append(b.Leases, l)
		}
	}
	return b
}

// leasePrefix reads a lease's key. An address may be typed with its subnet's length, as packages show it.
func leasePrefix(b *ledger.Block, key string) (netip.Prefix, error) {
	if p, err := parse.Prefix(key); err == nil && b.Section == ledger.Subnets && p.Bits() == b.Prefix.Bits() && p != b.Prefix {
		return netip.PrefixFrom(p.Addr(), p.Addr().BitLen()), nil
	}
	return parse.Block(key)
}

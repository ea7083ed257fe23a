package importer

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/ledger"
)

// record is a row of NetBox's prefixes or IP addresses.
type record struct {
	table *table
	at    sheet.Cell
	// value is a prefix, or an address with its subnet's length.
	value   netip.Prefix
	network *ledger.Network
	// site is the fleet's site that the row names. otherSite is the name of a site that is not the fleet's.
	site, otherSite string
	holder          string
	// description is what the row says besides.
	description                       string
	isContainer, isRetired, isGateway bool
}

func (r *record) isAddress() bool { return r.table.sort == addressTable }

// span returns the addresses that the row takes.
func (r *record) span() netip.Prefix {
	if r.isAddress() {
		return ledger.Single(r.value.Addr())
	}
	return r.value
}

// netBoxText returns a cell on one line. NetBox shows a dash for what is not set.
func netBoxText(cell sheet.Cell) string {
	text := strings.Join(strings.Fields(plain(cell)), " ")
	if text == "—" {
		return ""
	}
	return text
}

func statusOf(row sheet.Row) string { return strings.ToLower(row.Get("status").Text()) }

// withoutBrackets splits "ran (65000:1)", which is how NetBox writes a VRF with its RD and a VLAN with its id.
func withoutBrackets(text string) (name, inBrackets string) {
	at := strings.LastIndex(text, " (")
	if at < 0 || !strings.HasSuffix(text, ")") {
		return text, ""
	}
	return text[:at], text[at+2 : len(text)-1]
}

// readRecord returns nil for a row that is faulty, or that belongs to none of the fleet's networks.
func (b *books) readRecord(t *table, row sheet.Row) *record {
	r := &record{table: t, at: row.Get(t.sort.required[0]...), isContainer: statusOf(row) == "container", isRetired: statusOf(row) == "deprecated"}
	read := parse.Block
	if r.isAddress() {
		read = parse.Prefix
	}
	var ok bool
	r.value, ok = sheet.Require(r.at, read)
	if !ok {
		return nil
	}
	// NetBox lists free space as available among the children of a prefix.
	if r.isContainer || statusOf(row) == "available" {
		t.count(row, enclosing)
		return nil
	}
	r.network = b.networkOf(r)
	if r.network == nil {
		t.count(row, foreign)
		return nil
	}
	b.readScope(r)
	b.readHolder(r)
	return r
}

func (b *books) networkNamed(name string) *ledger.Network {
	if n := b.networks[name]; n != nil {
		return n
	}
	for _, own := range slices.Sorted(maps.Keys(b.networks)) {
		if strings.EqualFold(own, name) {
			return b.networks[own]
		}
	}
	return nil
}

// failsAsTypo fails a cell that nearly names one of the fleet's networks, since its row would be skipped.
func (b *books) failsAsTypo(cell sheet.Cell, name string, isMeant func(*ledger.Network) bool) bool {
	for _, own := range slices.Sorted(maps.Keys(b.networks)) {
		// Names such as vrf1 and vrf2 are close too, and are no mistake.
		differsInNumber := strings.TrimRight(name, "0123456789") == strings.TrimRight(own, "0123456789")
		if diag.IsLikelyTypo(name, own) && !differsInNumber && isMeant(b.networks[own]) {
			cell.Failf("is %q, and the fleet has no such network; write %s, or delete the row", name, own)
			return true
		}
	}
	return false
}

// networkOf returns the network that the row's VRF names, or without a VRF the one network that contains it.
func (b *books) networkOf(r *record) *ledger.Network {
	cell := r.at.Row().Get("vrf")
	vrf, _ := withoutBrackets(netBoxText(cell))
	if n := b.networkNamed(vrf); n != nil {
		if n.Overlaps(r.span()) {
			return n
		}
		return nil
	}
	var around []string
	overlaps := false
	for name, n := range b.networks {
		overlaps = overlaps || n.Overlaps(r.span())
		if len(n.Around(r.span())) > 0 {
			around = append(around, name)
		}
	}
	slices.Sort(around)
	switch {
	case vrf != "" && !strings.EqualFold(vrf, "global"):
		if overlaps && !b.failsAsTypo(cell, vrf, func(n *ledger.Network) bool { return n.Overlaps(r.span()) }) {
			b.doubt("skipped rows that overlap a network of the fleet, since their VRF is not its name; if it is the same routing table, rename one", cell)
		}
	case len(around) == 1:
		return b.networks[around[0]]
	case len(around) > 1:
		cell.Failf("names no VRF, and %s lies in the networks %s; write the one that is meant", r.value, strings.Join(around, " and "))
	case overlaps:
		b.doubt("skipped prefixes that have no VRF and lie around a network of the fleet, so they reserve nothing", r.at)
	}
	return nil
}

// readScope reads the site. Since NetBox 4.2 a prefix has a scope in its place, which may be a region or a location too.
func (b *books) readScope(r *record) {
	row := r.at.Row()
	scope, kind := netBoxText(row.Get("scope", "scope_name", "site")), strings.ToLower(netBoxText(row.Get("scope_type")))
	if kind != "" && !strings.HasSuffix(kind, "site") {
		return
	}
	r.site = b.netBoxSite(scope)
	if r.site == "" {
		r.otherSite = scope
	}
}

// readHolder finds the holder in the first word of the description, or in the device and the interface of an address.
func (b *books) readHolder(r *record) {
	row := r.at.Row()
	r.description = netBoxText(row.Get("description"))
	word, rest, _ := strings.Cut(r.description, " ")
	word = strings.ToLower(strings.TrimRight(word, ":,;."))
	first, inSite, _ := strings.Cut(word, "/")
	device, port := netBoxText(row.Get("parent", "device", "virtual_machine")), netBoxText(row.Get("interface"))
	pkg, siteOfDevice, _ := strings.Cut(strings.ToLower(device), "--")
	switch site := b.siteNamed(first); {
	case site != "" && b.names.isHolder(inSite):
		r.site, r.holder, r.description = site, inSite, rest
	case b.names.isHolder(word):
		r.holder, r.description = word, rest
	case b.names.isHolder(pkg+"/"+strings.ToLower(port)) && (siteOfDevice == "" || b.siteNamed(siteOfDevice) != ""):
		r.site, r.holder = b.siteNamed(siteOfDevice), pkg+"/"+strings.ToLower(port)
	default:
		r.isGateway = r.isAddress() && slices.Contains([]string{"gateway", "default gateway", "gw"}, strings.ToLower(r.description))
		r.description = cmp.Or(r.description, netBoxText(row.Get("dns_name")), strings.TrimSpace(device+" "+port))
	}
}

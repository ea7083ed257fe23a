package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/importer/sheet"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/ledger"
)

// importNetBoxVLANs enters the VLANs of the fleet's own subnets, and then reserves the others.
func (b *books) importNetBoxVLANs(prefixes []*record) {
	for _, r := range prefixes {
		r.table.count(r.at.Row(), b.importVLANOfPrefix(r))
	}
	inUse := map[int]bool{}
	for _, p := range b.ledger.Plans() {
		for _, v := range p.VLANs {
			inUse[v.Range.First] = inUse[v.Range.First] || !v.Reserved
		}
	}
	groups := b.readVLANGroups()
	for _, t := range b.tablesOf(vlanTable) {
		for _, row := range t.Rows {
			for _, site := range b.sitesOfVLAN(t, row, groups) {
				t.count(row, b.importNetBoxVLAN(row, site, inUse))
			}
		}
	}
}

// sitesOfVLAN returns the sites that have a VLAN. The one site "" stands for all, and none for a site that is not the fleet's.
func (b *books) sitesOfVLAN(t *table, row sheet.Row, groups vlanGroups) []string {
	group, ok := b.groupOf(row, groups)
	if !ok {
		return nil
	}
	if group.scopeType == "site" {
		if site := b.netBoxSite(group.scope); site != "" {
			return []string{site}
		}
		t.count(row, foreign)
		return nil
	}
	if b.networkNamed(netBoxText(row.Get("name"))) != nil {
		if sites := b.sitesIn(group); len(sites) > 0 {
			return sites
		}
	}
	return []string{""}
}

// parseVID reads an id as NetBox allows it. VLAN 1 gives no ids, since it is never handed out.
func parseVID(text string) (ledger.Range, error) {
	id, err := strconv.Atoi(wholeNumber(text))
	if err != nil || id < 1 || id > ledger.LastVLAN {
		return ledger.Range{}, fmt.Errorf("%q is not a VLAN id; write a number from 1 to %d", text, ledger.LastVLAN)
	}
	if id < ledger.FirstVLAN {
		return ledger.Range{}, nil
	}
	return ledger.One(id), nil
}

// importVLANOfPrefix pins the VLAN that NetBox has for one of the fleet's subnets.
func (b *books) importVLANOfPrefix(r *record) outcome {
	cell := r.at.Row().Get("vlan")
	cluster := b.clusterOfSubnet(r.network.Name, r.at.Text())
	if cluster == "" || netBoxText(cell) == "" {
		return failed
	}
	name, id := withoutBrackets(netBoxText(cell))
	if id == "" {
		name, id = "", name
	}
	ids, err := parseVID(id)
	if err != nil {
		cell.Failf("%v", err)
	}
	if ids.Count == 0 {
		return failed
	}
	if name == r.network.Name {
		name = ""
	}
	return b.enter(cell, &ledger.Entry{
		Cluster: cluster, Section: ledger.VLANs, Range: ids, Network: r.network.Name, Hold: ledger.Hold{Retired: r.isRetired}, Description: name,
	})
}

// clusterOfSubnet returns the cluster that has exactly this subnet for its own use, or "".
func (b *books) clusterOfSubnet(network, text string) string {
	prefix, err := parse.Block(text)
	if err != nil {
		return ""
	}
	for _, block := range b.blocksAround(network, prefix) {
		if block.Prefix == prefix && block.Section == ledger.Subnets && !block.Reserved {
			return block.Cluster
		}
	}
	return ""
}

func (b *books) importNetBoxVLAN(row sheet.Row, site string, inUse map[int]bool) outcome {
	cell := row.Get("vid")
	ids, ok := sheet.Require(cell, parseVID)
	if !ok {
		return failed
	}
	name, description := netBoxText(row.Get("name")), netBoxText(row.Get("description"))
	if ids.Count == 0 {
		return foreign
	}
	isReserved := func(v *ledger.Entry) bool { return v.Reserved && v.Range.Overlaps(ids) }
	network := b.networkNamed(name)
	reserve := func(cluster string) outcome {
		if slices.ContainsFunc(b.ledger.Plan(cluster).VLANs, isReserved) {
			return known
		}
		return b.enter(cell, &ledger.Entry{
			Cluster: cluster, Section: ledger.VLANs, Range: ids, Hold: ledger.Hold{Reserved: true}, Description: cmp.Or(description, name),
		})
	}
	if site == "" {
		if network != nil && network.VLANs != ids {
			b.doubt("reserved VLANs that have a network's name and no site; to use one everywhere, put it in the Network's annotation specialize.krm/vlan", cell)
		} else if network == nil && inUse[ids.First] {
			b.doubt("reserved VLANs without a site that some of the fleet's sites have already, and keep", cell)
		}
		return reserve(ledger.NoCluster)
	}

	pin := &ledger.Entry{Cluster: site, Section: ledger.VLANs, Range: ids, Description: description}
	pin.Retired = statusOf(row) == "deprecated"
	switch {
	case statusOf(row) == "reserved":
		return reserve(site)
	case network != nil:
		pin.Network = network.Name
	case b.names.isHolder(name):
		pin.Holder = name
	default:
		pin.Network = b.networkOfVLAN(b.ledger.Plan(site), ids, name, row)
	}
	if pin.Network == "" && pin.Holder == "" {
		return reserve(site)
	}
	// A holder's run of ids is exported one id to a row.
	if slices.ContainsFunc(b.ledger.Plan(site).VLANs, func(v *ledger.Entry) bool { return v.Holder == name && v.Holder != "" && v.Range.Overlaps(ids) }) {
		return known
	}
	return b.enter(cell, pin)
}

// networkOfVLAN returns the network of a VLAN that has a name of its own: the one whose subnet at the site it carries, or
// the one that the plan has it for, if the names agree.
func (b *books) networkOfVLAN(p *ledger.Plan, ids ledger.Range, name string, row sheet.Row) string {
	for text := range strings.FieldsSeq(strings.ReplaceAll(row.Get("prefixes").Text(), ",", " ")) {
		for _, block := range p.Blocks {
			if block.Prefix.String() == text && block.Section == ledger.Subnets && !block.Reserved {
				return block.Network
			}
		}
	}
	for _, v := range p.VLANs {
		if v.Range == ids && !v.Reserved && (v.Description == name || slices.Contains(strings.Split(sheet.Key(name), "_"), sheet.Key(v.Network))) {
			return v.Network
		}
	}
	return ""
}

package show

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"net/netip"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/view/overview"
)

// NetBox's bulk import takes one type of object at a time, so each has a format. The columns are the fields of its
// import forms. A description starts with the holder, which is how `specialize import` knows the row again.

// The longest texts that NetBox takes.
const (
	netBoxDescription = 200
	netBoxVLANName    = 64
)

func netBoxStatus(use overview.Use) string {
	switch use {
	case overview.Reserved:
		return "reserved"
	case overview.Retired:
		return "deprecated"
	}
	return "active"
}

func netBoxCell(longest int, words ...string) string {
	letters := []rune(cell(strings.TrimSpace(strings.Join(words, " "))))
	return string(letters[:min(len(letters), longest)])
}

// netBoxSite is empty for what belongs to no site.
func netBoxSite(s overview.Site) string {
	if !isCluster(s) {
		return ""
	}
	return cell(cmp.Or(s.NetBoxName, s.Name))
}

// fullHolder gives <site>/<function>/<interface>, or "" for an entry without a holder.
func fullHolder(s overview.Site, a overview.Allocation) string {
	if a.Function == "" {
		return ""
	}
	return strings.TrimPrefix(s.Name+"/"+holderOf(a), "/")
}

// hostOf returns the one address that an allocation is, with its subnet's length. It is not valid for a block.
func hostOf(a overview.Allocation) netip.Prefix {
	switch {
	case a.Kind == overview.AddressKind && a.Address.Bits() == a.Subnet.Bits():
		return a.Address
	case cmp.Or(a.Address, a.Subnet).IsSingleIP():
		return cmp.Or(a.Address, a.Subnet)
	}
	return netip.Prefix{}
}

// netBoxPrefix is a row of NetBox's prefixes.
type netBoxPrefix struct {
	network string
	prefix  netip.Prefix
}

func writeNetBoxPrefixes(w *bufio.Writer, o *overview.Overview) error {
	rows := [][]string{{"prefix", "vrf", "status", "scope_type", "scope_name", "is_pool", "description"}}
	// NetBox refuses a prefix twice in one VRF.
	written := map[netBoxPrefix][]string{}
	for _, s := range o.Sites {
		add := func(a overview.Allocation, prefix netip.Prefix, status string, words ...string) {
			if !prefix.IsValid() || prefix.IsSingleIP() {
				return
			}
			if row := written[netBoxPrefix{a.Network, prefix}]; row != nil {
				if row[2] == "deprecated" && status == "active" {
					row[2] = status
				}
				return
			}
			row := []string{prefix.String(), cell(a.Network), status, "", netBoxSite(s), strconv.FormatBool(a.Kind == overview.PoolKind), netBoxCell(netBoxDescription, words...)}
			if netBoxSite(s) != "" {
				row[3] = "dcim.site"
			}
			written[netBoxPrefix{a.Network, prefix}], rows = row, append(rows, row)
		}
		for _, a := range s.Allocations {
			status, isWhole := netBoxStatus(a.Use), !a.Address.IsValid() || a.Address == a.Subnet && a.Kind != overview.AddressKind
			switch {
			case a.Kind == overview.AggregateKind && a.Use != overview.Reserved:
				add(a, a.Subnet, "container", a.Description)
			case isWhole && (a.Kind == overview.SubnetKind || a.Function != "" || a.Use == overview.Reserved):
				add(a, a.Subnet, status, fullHolder(s, a), a.Description)
			case isWhole:
				add(a, a.Subnet, "container", a.Description)
			case a.Kind != overview.AddressKind:
				add(a, a.Subnet, "container")
			case a.Use == overview.Retired:
				add(a, a.Subnet, status)
			default:
				add(a, a.Subnet, "active")
			}
			if !isWhole && !hostOf(a).IsValid() {
				add(a, a.Address, status, fullHolder(s, a), a.Description)
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func writeNetBoxAddresses(w *bufio.Writer, o *overview.Overview) error {
	rows := [][]string{{"address", "vrf", "status", "description"}}
	written := map[netBoxPrefix]bool{}
	add := func(network string, address netip.Prefix, status string, words ...string) {
		at := netBoxPrefix{network, address}
		if address.IsValid() && !written[at] {
			written[at] = true
			rows = append(rows, []string{address.String(), cell(network), status, netBoxCell(netBoxDescription, words...)})
		}
	}
	for _, s := range o.Sites {
		for _, a := range s.Allocations {
			add(a.Network, netip.PrefixFrom(a.Gateway, a.Subnet.Bits()), "active", "gateway")
			add(a.Network, hostOf(a), netBoxStatus(a.Use), fullHolder(s, a), a.Description)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func writeNetBoxVLANs(w *bufio.Writer, o *overview.Overview) error {
	rows := [][]string{{"site", "vid", "name", "status", "description"}}
	for _, s := range o.Sites {
		written := map[int][]string{}
		for _, a := range s.Allocations {
			for id := a.VLAN; id != 0 && id <= max(a.VLAN, a.LastVLAN); id++ {
				row := written[id]
				if row == nil {
					row = []string{netBoxSite(s), strconv.Itoa(id), netBoxCell(netBoxVLANName, cmp.Or(a.Network, holderOf(a), "reserved")), netBoxStatus(a.Use), ""}
					written[id], rows = row, append(rows, row)
				}
				if a.Use == overview.Active {
					row[3] = netBoxStatus(a.Use)
				}
				if a.Kind == overview.VLANKind {
					row[4] = netBoxCell(netBoxDescription, a.Description)
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

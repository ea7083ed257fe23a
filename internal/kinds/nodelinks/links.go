package nodelinks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/ledger"
)

// Type is the sort of a link.
type Type string

// The types. A master is there already, and is never made or removed.
const (
	Master Type = "master"
	VLAN   Type = "vlan"
	Bridge Type = "bridge"
)

// Link is an interface of a cluster's nodes.
type Link struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
	// Base is a VLAN's master, or a bridge's uplink.
	Base string `json:"base,omitempty"`
	VLAN int    `json:"vlan,omitempty"`
	// MTU is 0 where it is left to the node.
	MTU int `json:"mtu,omitempty"`
	// Absent is true for a link that is no longer needed, and is to be taken off the nodes.
	Absent bool `json:"absent,omitempty"`
	// Shared is true for a link that only hand-written NADs need. The node may use it too, so it is never removed.
	Shared bool `json:"-"`
}

// Needed returns the links that a cluster's attachments need, each after those that it stands on.
func Needed(uses []Use) []Link {
	links := map[string]Link{}
	need := func(l Link, u Use) {
		first, known := links[l.Name]
		l.MTU = max(l.MTU, first.MTU)
		l.Shared = !u.isGenerated() && (first.Shared || !known)
		if first.Type == Master || l.Type == Master && known {
			// A master that is itself a VLAN stays a master, whatever else needs it.
			l = Link{Name: l.Name, Type: Master, MTU: l.MTU}
		}
		links[l.Name] = l
	}
	for _, u := range uses {
		if u.Master == "" {
			continue
		}
		master := Link{Name: u.Master, Type: Master}
		if u.MTU > cni.DefaultMTU {
			master.MTU = u.MTU
		}
		need(master, u)
		if u.Link() != u.Master {
			need(Link{Name: u.Link(), Type: VLAN, Base: u.Master, VLAN: u.VLAN, MTU: u.MTU}, u)
		}
		if u.Plugin == cni.Bridge && u.VLAN != 0 {
			need(Link{Name: cni.BridgeName(u.VLAN), Type: Bridge, Base: u.Link(), VLAN: u.VLAN, MTU: u.MTU}, u)
		}
	}
	return withOwnMTUs(slices.SortedFunc(maps.Values(links), compareLinks))
}

// withOwnMTUs keeps jumbo frames on one network from spreading to the others. A new link would take its master's MTU.
func withOwnMTUs(links []Link) []Link {
	for i, l := range links {
		isJumboBase := func(base Link) bool { return base.Name == l.Base && base.MTU > cni.DefaultMTU }
		if l.MTU == 0 && l.Type == VLAN && !l.Absent && slices.ContainsFunc(links, isJumboBase) {
			links[i].MTU = cni.DefaultMTU
		}
	}
	return links
}

func compareLinks(a, b Link) int {
	order := []Type{Master, VLAN, Bridge}
	return cmp.Or(slices.Index(order, a.Type)-slices.Index(order, b.Type), a.VLAN-b.VLAN, strings.Compare(a.Name, b.Name))
}

// Since returns the links that take nodes from their earlier links to the needed ones. Nodes keep whatever a policy
// leaves unsaid, so a link that has gone is listed as absent, and an MTU that has gone is set to the default.
// A master's MTU is never lowered, since other traffic of the nodes may rely on it.
func Since(earlier, needed []Link) []Link {
	links := slices.Clone(needed)
	for _, old := range earlier {
		i := slices.IndexFunc(links, func(l Link) bool { return l.Name == old.Name })
		switch {
		case old.Type == Master && i >= 0:
			links[i].MTU = max(links[i].MTU, old.MTU)
		case old.Type == Master:
		case i < 0 && !old.Shared:
			links = append(links, Link{Name: old.Name, Type: old.Type, Base: old.Base, VLAN: old.VLAN, Absent: true})
		case i >= 0 && old.MTU != 0 && links[i].Type != Master:
			links[i].MTU = cmp.Or(links[i].MTU, cni.DefaultMTU)
		}
	}
	slices.SortFunc(links, compareLinks)
	return withOwnMTUs(links)
}

// WithRetired adds, as absent, the VLANs that the plan has retired and no link has.
func WithRetired(links []Link, master string, plan *ledger.Plan) []Link {
	for _, v := range plan.VLANs {
		id := v.Range.First
		name := cni.VLANName(master, id)
		listed := slices.ContainsFunc(links, func(l Link) bool { return l.VLAN == id || l.Name == name })
		if v.Retired && v.Network != "" && !listed && master != "" {
			links = append(links, Link{Name: name, Type: VLAN, Base: master, VLAN: id, Absent: true})
		}
	}
	slices.SortFunc(links, compareLinks)
	return links
}

// Present returns the links that are not absent.
func Present(links []Link) []Link {
	return slices.DeleteFunc(slices.Clone(links), func(l Link) bool { return l.Absent })
}

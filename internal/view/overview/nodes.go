package overview

import (
	"cmp"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Attachment is how one interface of a package's pods reaches its network.
type Attachment struct {
	Function string `json:"function"`
	// Interface is the NAD's name where a person wrote the NAD.
	Interface    string `json:"interface"`
	CNI          string `json:"cni"`
	Master       string `json:"master,omitempty"`
	VLAN         int    `json:"vlan,omitempty"`
	MTU          int    `json:"mtu,omitempty"`
	ResourceName string `json:"resourceName,omitempty"`
}

// NodeInterface is an interface that a site's nodes need, or that they should no longer have.
type NodeInterface = nodelinks.Link

// policies returns the links in the policies that node-network has written, by cluster.
func (s *surveyor) policies() map[string][]nodelinks.Link {
	links := map[string][]nodelinks.Link{}
	for _, pkg := range s.Packages {
		for _, o := range pkg.Of(nodelinks.PolicyType()) {
			if nodelinks.IsPolicy(o) {
				links[o.Name()] = nodelinks.LinksOf(o)
			}
		}
	}
	return links
}

// attachmentsOf returns the attachments of a package that exists only in Porch.
func attachmentsOf(slice *krm.Object, values *audit.Package, master string) []nodelinks.Use {
	var vlans []int
	for _, u := range values.Uses {
		if u.Section == ledger.VLANs {
			vlans = append(vlans, u.Range.First)
		}
	}
	return nodelinks.Recorded(slice, vlans, master)
}

// describeNodes fills in how the site's pods are attached, and what that needs on its nodes.
func (site *Site) describeNodes(plans []*ledger.Plan, packages []*audit.Package, policy []nodelinks.Link) {
	var uses []nodelinks.Use
	for _, p := range packages {
		uses = append(uses, p.Attachments...)
		for _, u := range p.Attachments {
			if u.Plugin == "" {
				continue
			}
			site.Attachments = append(site.Attachments, Attachment{
				Function: p.Name, Interface: cmp.Or(u.Interface, u.From.ID.Name),
				CNI: string(u.Plugin), Master: u.Master, VLAN: u.VLAN, MTU: u.MTU, ResourceName: u.Resource,
			})
		}
	}
	site.NodeInterfaces = nodelinks.Since(policy, nodelinks.Needed(uses))
	for _, p := range plans {
		site.NodeInterfaces = nodelinks.WithRetired(site.NodeInterfaces, site.MasterInterface, p)
	}
}

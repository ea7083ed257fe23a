// Package nodelinks works out which interfaces a cluster's nodes need for its NetworkAttachmentDefinitions, and finds
// the attachments that cannot share a node.
package nodelinks

import (
	"github.com/specialize/specialize/functions/internal/cni"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/origin"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
	"github.com/specialize/specialize/lib/krm"
)

// Use is what one NetworkAttachmentDefinition does with the nodes' network.
type Use struct {
	cni.Attachment
	From origin.Origin
	// Interface is the Interface that it was generated for. It is empty for one that a person wrote.
	Interface string
}

// UsesIn returns the uses of a package's NetworkAttachmentDefinitions. It passes over those whose configuration cannot
// be read, which are for other plugins or lie in a file on the nodes.
func UsesIn(pkg *krm.Package, nads []cni.NAD) []Use {
	if len(nads) == 0 {
		return nil
	}
	cluster, _ := workloadcluster.Of(pkg) // without one, its master is empty
	var uses []Use
	for _, nad := range nads {
		if nad.Unreadable != nil || nad.IsLocalConfig() {
			continue
		}
		use := Use{Attachment: nad.Definition.Attachment, From: origin.Of(nad.Object)}
		if cluster.Master != "" && use.Link() == cluster.Master && use.Plugin != cni.VLAN {
			use.Master, use.VLAN = cluster.Master, 0 // which is a master, even if it is named like a VLAN
		}
		if owner := nephioapi.OwnerOf(nad.Object); owner.Is(nephioapi.Interface) {
			use.Interface = owner.Name()
		}
		uses = append(uses, use)
	}
	return uses
}

func (u Use) isGenerated() bool { return u.Interface != "" }

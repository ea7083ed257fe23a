// Package nodelinks works out which interfaces a cluster's nodes need for its NetworkAttachmentDefinitions, and finds
// the attachments that cannot share a node.
package nodelinks

import (
	"encoding/json"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Use is what one NetworkAttachmentDefinition does with the nodes' network.
type Use struct {
	cni.Attachment
	From diag.Origin `json:"-"`
	// Interface is the Interface that it was generated for. It is empty for one that a person wrote.
	Interface string `json:"interface,omitempty"`
}

// UsesIn returns the uses of a package's NetworkAttachmentDefinitions. It passes over those whose configuration cannot
// be read, which are for other plugins or lie in a file on the nodes.
func UsesIn(pkg *krm.Package, nads []cni.NAD) []Use {
	if uses := recordedIn(pkg); uses != nil {
		return uses
	}
	if len(nads) == 0 {
		return nil
	}
	cluster, _ := workloadcluster.Of(pkg) // without one, its master is empty
	var uses []Use
	for _, nad := range nads {
		if nad.Unreadable != nil || nad.IsLocalConfig() {
			continue
		}
		use := Use{Attachment: nad.Definition.Attachment, From: diag.OriginOf(nad.Object)}
		if cluster.Master != "" && use.Link() == cluster.Master && use.Plugin != cni.VLAN {
			use.Master, use.VLAN = cluster.Master, 0 // which is a master, even if it is named like a VLAN
		}
		if owner := nephio.OwnerOf(nad.Object); owner.Is(nephio.Interface) {
			use.Interface = owner.Name()
		}
		uses = append(uses, use)
	}
	return uses
}

func (u Use) isGenerated() bool { return u.Interface != "" }

// UsesText returns uses as the annotation [layout.AttachmentsKey] holds them.
func UsesText(uses []Use) string {
	if len(uses) == 0 {
		return ""
	}
	text, _ := json.Marshal(uses) // these types cannot fail
	return string(text)
}

// recordedIn returns the uses that the generated package of an App records, or nil.
func recordedIn(pkg *krm.Package) []Use {
	var uses []Use
	if !layout.IsGenerated(pkg) || json.Unmarshal([]byte(pkg.Kptfile.Annotation(layout.AttachmentsKey)), &uses) != nil {
		return nil
	}
	for i := range uses {
		uses[i].From = diag.OriginOf(pkg.Kptfile)
	}
	return uses
}

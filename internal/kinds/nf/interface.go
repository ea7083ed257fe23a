package nf

import (
	"cmp"
	"slices"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Attachment is what an Interface asks for.
type Attachment struct {
	*krm.Object
	Network string
	// CNI is empty for a loopback.
	CNI    cni.Plugin
	Tagged bool
	// Families is "ipv4", "ipv6", both or neither.
	Families []string
	// Master is empty where the cluster's masterInterface holds, and MTU is 0 where none is asked for.
	Master, Resource string
	MTU              int

	// cniField is where the CNI was given.
	cniField krm.Field
}

// Attachments reads a package's Interfaces, sorted by name. The site's settings for a network win over its Interfaces.
// What is wrong with either becomes a fault of the object.
func Attachments(pkg *krm.Package) []Attachment {
	var attachments []Attachment
	site := siteNetworks(function.SiteSettingsOf(pkg, NetworksPrefix))
	for _, o := range Requirements(pkg, nephio.Interface) {
		attachments = append(attachments, readInterface(o, site))
	}
	return attachments
}

func readInterface(o *krm.Object, site siteNetworks) Attachment {
	spec := o.Get("spec")
	spec.Only("networkInstance", "cniType", "attachmentType", familiesKey, masterKey, resourceKey, mtuKey)
	a := Attachment{Object: o, Network: spec.Get("networkInstance", "name").Text(), cniField: spec.Get("cniType")}
	if a.Network == "" {
		spec.Get("networkInstance", "name").Failf("is missing; name a routing table of a Network, or %q for the pod network", nephio.DefaultNetwork)
	}
	site.checkKeys(a.Network)
	// A loopback stays one, whatever CNI the site has for its network.
	if a.cniField.Text() != "" {
		a.cniField = site.or(a.Network, cniKey, a.cniField)
	}
	field := func(key string) krm.Field { return site.or(a.Network, key, spec.Get(key)) }
	a.CNI, a.Families = cni.Plugin(a.cniField.Text()), readFamilies(field(familiesKey))
	a.Master, a.Resource, a.MTU = workloadcluster.ReadMaster(field(masterKey)), readResource(field(resourceKey)), readMTU(field(mtuKey))
	// The Interface's resource is for its own CNI, and for no other that the site chooses.
	if _, given := site[a.Network+"."+resourceKey]; !given && string(a.CNI) != spec.Get("cniType").Text() {
		a.Resource = ""
	}
	switch attachment := spec.Get("attachmentType"); attachment.Text() {
	case "vlan":
		a.Tagged = a.CNI != ""
	case "", "none":
	default:
		attachment.Failf("is %q; use vlan or none", attachment.Text())
	}
	if a.NAD() != "" {
		a.checkPlugin()
	}
	return a
}

// checkPlugin records a fault for what the Interface's CNI plugin cannot do.
func (a Attachment) checkPlugin() {
	spec := a.Get("spec")
	switch {
	case a.CNI.NeedsVLAN() && !a.Tagged:
		spec.Get("attachmentType").Failf("must be vlan for the cniType %s; set it, or pick another cniType", a.CNI)
	case a.CNI.NeedsAddress() && len(a.Families) == 0:
		spec.Get(familiesKey).Failf("is none for network %s, and the CNI %s fails without an address; give it one, or use macvlan or bridge", a.Network, a.CNI)
	case a.CNI == cni.HostDevice && a.Resource != "" && a.Tagged:
		spec.Get("attachmentType").Failf("is vlan, and host-device cannot tag a device of the resource %s; set it to none, or use sriov", a.Resource)
	case a.MTU != 0 && a.MTU < cni.LeastIPv6MTU && slices.Contains(a.Families, "ipv6"):
		spec.Get(mtuKey).Failf("is %d for network %s, and IPv6 needs %d; raise it, or use ipv4-only", a.MTU, a.Network, cni.LeastIPv6MTU)
	}
}

// UsesDevicePlugin reports whether a device plugin chooses the Interface's device, so that it has no master.
func (a Attachment) UsesDevicePlugin() bool {
	return a.CNI.NeedsResource() || a.CNI == cni.HostDevice && a.Resource != ""
}

// Link returns how the Interface reaches its network, but for the VLAN. master is the cluster's.
func (a Attachment) Link(master string) cni.Attachment {
	link := cni.Attachment{Plugin: a.CNI, Master: cmp.Or(a.Master, master), MTU: a.MTU, Resource: a.Resource}
	if a.UsesDevicePlugin() {
		link.Master = ""
	}
	return link
}

// OwnNADKey marks an Interface for which the package brings its own NetworkAttachmentDefinition, as many charts do.
const OwnNADKey = "specialize.krm/own-nad"

// HasOwnNAD reports whether the Interface needs no NetworkAttachmentDefinition from us.
func (a Attachment) HasOwnNAD() bool { return a.Annotation(OwnNADKey) == "true" }

// OnPodNetwork reports whether the Interface needs nothing but the cluster's own network.
func (a Attachment) OnPodNetwork() bool { return a.Network == nephio.DefaultNetwork }

// NAD returns the reference to the Interface's NetworkAttachmentDefinition, or "" if it needs none.
func (a Attachment) NAD() nephio.Ref {
	if a.CNI == "" || a.OnPodNetwork() {
		return ""
	}
	return nephio.NAD.Ref(ChildName(a.Object, a.Name()))
}

// Obstacle returns why the Interface cannot be made on the cluster, or "". unusable is Of's error.
func (a Attachment) Obstacle(cluster workloadcluster.Cluster, unusable error) string {
	switch {
	case a.OnPodNetwork():
	case unusable != nil:
		return nephio.CauseOf(unusable)
	case a.CNI != "" && !slices.Contains(cluster.CNIs, string(a.CNI)):
		return nephio.CauseOf(a.cniField.Errorf("%q is not among cluster %s's cnis %v; add it there or pick one of them",
			a.CNI, cluster.Name, cluster.CNIs))
	}
	return ""
}

// BridgeName is the key by which all Interfaces of one network in one cluster share a VLAN.
func BridgeName(network, cluster string) string { return network + "-" + cluster + "-bd" }

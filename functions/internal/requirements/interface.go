package requirements

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/readiness"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
	"github.com/specialize/specialize/lib/krm"
)

// Attachment is what an Interface asks for.
type Attachment struct {
	*krm.Object
	Network string
	// CNI is empty for a loopback.
	CNI    string
	Tagged bool
	// Families is "ipv4", "ipv6", both or neither.
	Families []string
}

// ReadInterface reads an Interface. What is wrong with it becomes a fault of the object.
func ReadInterface(o *krm.Object) Attachment {
	spec := o.Get("spec")
	spec.Only("networkInstance", "cniType", "attachmentType", "ipFamilyPolicy")
	a := Attachment{Object: o, Network: spec.Get("networkInstance", "name").Text(), CNI: spec.Get("cniType").Text()}
	if a.Network == "" {
		spec.Get("networkInstance", "name").Failf("is missing; name a routing table of a Network, or %q for the pod network", nephioapi.DefaultNetwork)
	}
	switch attachment := spec.Get("attachmentType"); attachment.Text() {
	case "vlan":
		a.Tagged = a.CNI != ""
	case "", "none":
		if (a.CNI == "vlan" || a.CNI == "bridge") && a.Network != nephioapi.DefaultNetwork {
			attachment.Failf("must be vlan for the cniType %s; set it, or pick another cniType", a.CNI)
		}
	default:
		attachment.Failf("is %q; use vlan or none", attachment.Text())
	}
	// Nephio's CRD spells these with a hyphen, and its code without.
	switch policy := spec.Get("ipFamilyPolicy"); strings.ReplaceAll(policy.Text(), "-", "") {
	case "", "ipv4only":
		a.Families = []string{"ipv4"}
	case "ipv6only":
		a.Families = []string{"ipv6"}
	case "dualstack":
		a.Families = []string{"ipv4", "ipv6"}
	case "none":
	default:
		policy.Failf("is %q; use ipv4-only, ipv6-only, dual-stack or none", policy.Text())
	}
	return a
}

// OnPodNetwork reports whether the Interface needs nothing but the cluster's own network.
func (a Attachment) OnPodNetwork() bool { return a.Network == nephioapi.DefaultNetwork }

// NAD returns the reference to the Interface's NetworkAttachmentDefinition, or "" if it needs none.
func (a Attachment) NAD() nephioapi.Ref {
	if a.CNI == "" || a.OnPodNetwork() {
		return ""
	}
	return nephioapi.NAD.Ref(ChildName(a.Object, a.Name()))
}

// Obstacle returns why the Interface cannot be made on the cluster, or "". unusable is Of's error.
func (a Attachment) Obstacle(cluster workloadcluster.Cluster, unusable error) string {
	switch {
	case a.OnPodNetwork():
	case unusable != nil:
		return readiness.CauseOf(unusable)
	case a.CNI != "" && !slices.Contains(cluster.CNIs, a.CNI):
		return readiness.CauseOf(a.Get("spec", "cniType").Errorf("%q is not among cluster %s's cnis %v; add it there or pick one of them",
			a.CNI, cluster.Name, cluster.CNIs))
	}
	return ""
}

// BridgeName is the key by which all Interfaces of one network in one cluster share a VLAN.
func BridgeName(network, cluster string) string { return network + "-" + cluster + "-bd" }

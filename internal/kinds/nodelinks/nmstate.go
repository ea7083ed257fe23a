package nodelinks

import (
	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// PolicyType returns the type of kubernetes-nmstate's NodeNetworkConfigurationPolicy.
func PolicyType() krm.Type {
	return krm.Type{APIVersion: "nmstate.io/v1", Kind: "NodeNetworkConfigurationPolicy"}
}

const (
	// managed is the description of the links that are removed when nothing needs them any more.
	managed = "Managed by specialize"

	nmstateBridge = "linux-bridge"
)

// IsPolicy reports whether an object is a policy that Policy has made.
func IsPolicy(o *krm.Object) bool {
	return o.Is(PolicyType()) && o.Annotation(nephio.OwnerKey) == Name
}

// Policy returns the policy that gives nodes the links, or nil if there is nothing to do. It says nothing of addresses,
// so a new link gets none, and one that the node uses already keeps its own.
func Policy(name string, links []Link, nodeSelector map[string]string) *krm.Object {
	var interfaces []krm.Value
	for _, l := range links {
		if l.Type != Master || l.MTU != 0 {
			interfaces = append(interfaces, desiredState(l))
		}
	}
	if len(interfaces) == 0 {
		return nil
	}
	o := krm.New(PolicyType(), name).SetAnnotation(nephio.OwnerKey, Name)
	o.Get("spec").Set(krm.Map().
		With("nodeSelector", krm.StrMap(nodeSelector).OrAbsent()).
		With("desiredState", krm.Map().With("interfaces", krm.Seq(interfaces...))))
	return o
}

func desiredState(l Link) krm.Value {
	v := krm.Map().With("name", krm.Str(l.Name))
	switch l.Type {
	case VLAN:
		v.With("type", krm.Str("vlan"))
	case Bridge:
		v.With("type", krm.Str(nmstateBridge))
	case Master:
		// nmstate finds the type on the node, where it may be a port or a bond.
	}
	if l.Absent {
		return v.With("state", krm.Str("absent"))
	}
	v.With("state", krm.Str("up"))
	if l.Type != Master && !l.Shared {
		v.With("description", krm.Str(managed))
	}
	if l.MTU != 0 {
		v.With("mtu", krm.Int(l.MTU))
	}
	if l.Type == VLAN {
		v.With("vlan", krm.Map().With("base-iface", krm.Str(l.Base)).With("id", krm.Int(l.VLAN)))
	}
	if l.Type == Bridge {
		// Without an empty vlan, kubernetes-nmstate would make the port a trunk. The uplink has taken the tag off already.
		port := krm.Map().With("name", krm.Str(l.Base)).With("vlan", krm.Map().Flow())
		stp := krm.Map().With("enabled", krm.Bool(false))
		v.With("bridge", krm.Map().With("options", krm.Map().With("stp", stp)).With("port", krm.Seq(port)))
	}
	return v
}

// LinksOf reads the links back out of a policy that Policy has made. It leaves their Base out.
func LinksOf(policy *krm.Object) []Link {
	var links []Link
	for _, item := range policy.Get("spec", "desiredState", "interfaces").Items() {
		l := Link{Name: item.Get("name").Text(), Type: Master, MTU: item.Get("mtu").Int(), Absent: item.Get("state").Text() == "absent"}
		l.Shared = !l.Absent && item.Get("description").Text() != managed
		switch item.Get("type").Text() {
		case "vlan":
			l.Type = VLAN
			_, l.VLAN = cni.SplitVLANName(l.Name)
		case nmstateBridge:
			l.Type, l.VLAN = Bridge, cni.VLANOfBridge(l.Name)
		}
		links = append(links, l)
	}
	return links
}

package nad

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/lib/krm"
)

// answered is an Interface together with what its claims have got.
type answered struct {
	nf.Attachment
	link      cni.Attachment
	addresses []cni.Address
	hops      []hop
	routes    []cni.Route
}

// readAnswers reads the claims of an Interface. master is the cluster's.
func readAnswers(a nf.Attachment, master string, claims []*krm.Object) *answered {
	i := &answered{Attachment: a}
	i.link = a.Link(master)
	for _, claim := range claims {
		if nephio.IPClaim.Is(claim) {
			i.readAddress(claim.Get("status"))
			continue
		}
		id := claim.Get("status", "vlanID")
		i.link.VLAN = id.Int()
		if i.link.VLAN == 0 {
			id.Failf("is missing although the claim's condition is True; run `specialize vlan`")
		}
	}
	slices.SortFunc(i.addresses, func(a, b cni.Address) int { return strings.Compare(a.Address, b.Address) })
	i.addresses = slices.Compact(i.addresses)
	if a.CNI == cni.IBSRIOV {
		i.link.VLAN = 0
	}
	return i
}

func (i *answered) readAddress(status krm.Field) {
	address := cni.Address{Address: status.Get("prefix").Text(), Gateway: status.Get("gateway").Text()}
	if address.Address == "" {
		status.Get("prefix").Failf("is missing although the claim's condition is True; run `specialize ipam`")
	}
	i.addresses = append(i.addresses, address)
	own := parse.Field(status.Get("prefix"), parse.Prefix)
	if address.Gateway != "" {
		i.hops = append(i.hops, hop{i, own.Addr(), address.Gateway})
	}
}

// warning says where the NAD may not do what the Interface asks for.
func (i *answered) warning() error {
	switch {
	case !slices.Contains(cni.Plugins(), i.CNI):
		return i.Errorf("has the CNI %q, whose configuration is not known, so its NAD is a guess in the form of macvlan's; "+
			"check it against the plugin's documentation, and patch it if need be. The known ones are %v", i.CNI, cni.Plugins())
	case i.CNI == cni.IBSRIOV && i.Tagged:
		return i.Get("spec", "attachmentType").Errorf("is vlan, and InfiniBand has no VLANs, so the NAD has none; set it to none")
	}
	return nil
}

// checkPools refuses an attachment that cannot carry the pools which are routed to it.
func (i *answered) checkPools(pkg *krm.Package) error {
	if i.CNI != cni.IPVlan || !slices.ContainsFunc(nephio.DataNetwork.In(pkg), i.leadsTo) {
		return nil
	}
	return i.Errorf("is ipvlan on network %s, where its function has a pool, and ipvlan gives a pod only the packets for its own address, "+
		"so nothing reaches the pool; use macvlan, or if the function does NAT, give the pool nat: true or set the site setting nad.nat", i.Network)
}

// leadsTo reports whether a DataNetwork has pools that are routed to the Interface's function on its network.
func (i *answered) leadsTo(dataNetwork *krm.Object) bool {
	spec := dataNetwork.Get("spec")
	isRouted := func(pool krm.Field) bool { return !pool.Get("nat").Bool() }
	return nephio.OwnerOf(dataNetwork) == nephio.OwnerOf(i.Object) &&
		spec.Get("networkInstance", "name").Text() == i.Network && slices.ContainsFunc(spec.Get("pools").Items(), isRouted)
}

// checkName refuses a link whose name Linux cannot have, unless node-network makes a shorter one.
func (i *answered) checkName(cluster string, nodeNetwork bool) error {
	switch {
	case len(i.link.Master) > cni.LongestName:
		return i.Errorf("is on the master %s in cluster %s, and Linux allows an interface's name %d characters; write the name that `ip link` shows",
			i.link.Master, cluster, cni.LongestName)
	case i.link.IsShortened() && !nodeNetwork:
		return i.Errorf("needs the interface %s.%d in cluster %s, and Linux allows a name %d characters; give the cluster the site setting "+
			"%s.output: nmstate (or external), which names it %s, or use a master with a shorter name",
			i.link.Master, i.link.VLAN, cluster, cni.LongestName, nodelinks.Name, i.link.Link())
	}
	return nil
}

// hiddenMaster returns the master if node-network could not tell it from the configuration, and otherwise "".
func (i *answered) hiddenMaster(nodeNetwork bool) string {
	_, id := cni.SplitVLANName(i.link.Master)
	// A generated package has no WorkloadCluster that could tell.
	looksTagged := id != 0 && i.link.VLAN == 0 && (nodeNetwork || i.Master != "")
	if i.CNI == cni.Bridge || i.link.IsShortened() || looksTagged {
		return i.link.Master
	}
	return ""
}

// Package cni knows how each CNI plugin attaches a pod to a node's network. It writes their configurations, and reads
// them back out of NetworkAttachmentDefinitions.
package cni

import (
	"strconv"
	"strings"
)

// Plugin is a CNI plugin's type.
type Plugin string

// The plugins whose configuration is known.
const (
	Macvlan    Plugin = "macvlan"
	IPVlan     Plugin = "ipvlan"
	VLAN       Plugin = "vlan"
	Bridge     Plugin = "bridge"
	HostDevice Plugin = "host-device"
	SRIOV      Plugin = "sriov"
	IBSRIOV    Plugin = "ib-sriov"
)

// Plugins returns the plugins whose configuration is known.
func Plugins() []Plugin { return []Plugin{Macvlan, IPVlan, VLAN, Bridge, HostDevice, SRIOV, IBSRIOV} }

// NeedsVLAN reports whether the plugin works only with a VLAN. A bridge without one would take the master from its node.
func (p Plugin) NeedsVLAN() bool { return p == VLAN || p == Bridge }

// NeedsAddress reports whether the plugin fails for an attachment that is layer 2 only.
func (p Plugin) NeedsAddress() bool { return p == VLAN || p == IPVlan }

// NeedsResource reports whether the plugin works only on a device that a device plugin has chosen.
func (p Plugin) NeedsResource() bool { return p == SRIOV || p == IBSRIOV }

// The annotations of a NetworkAttachmentDefinition.
const (
	// ResourceKey tells Multus which device plugin's device the pod gets.
	ResourceKey = "k8s.v1.cni.cncf.io/resourceName"
	// MasterKey names the master where the configuration does not tell it.
	MasterKey = "specialize.krm/master"
)

// The limits of a Linux interface.
const (
	LongestName = 15
	// DefaultMTU is Ethernet's. IPv6 needs at least LeastIPv6MTU.
	DefaultMTU   = 1500
	LeastMTU     = 68
	LeastIPv6MTU = 1280
	GreatestMTU  = 65535
)

// Attachment is how one interface of a pod reaches a network.
type Attachment struct {
	Plugin Plugin `json:"cni"`
	// Master is the nodes' interface that carries it. It is empty where a device plugin chooses the device.
	Master string `json:"master,omitempty"`
	// VLAN and MTU are 0 if the attachment has none.
	VLAN     int    `json:"vlan,omitempty"`
	MTU      int    `json:"mtu,omitempty"`
	Resource string `json:"resourceName,omitempty"`
}

// Link returns the nodes' interface that the plugin uses, and that must be there before the pod starts.
func (a Attachment) Link() string {
	if a.Master == "" || a.VLAN == 0 || a.Plugin == VLAN {
		return a.Master
	}
	return VLANName(a.Master, a.VLAN)
}

// VLANName returns the name of a VLAN interface: <master>.<id>. If that is too long for Linux, the master's name loses
// its start, since its end tells a node's ports apart.
func VLANName(master string, id int) string {
	name := master + "." + strconv.Itoa(id)
	return name[max(0, len(name)-LongestName):]
}

// IsShortened reports whether Link has a shorter name than the usual <master>.<id>.
func (a Attachment) IsShortened() bool {
	return a.Link() != a.Master && a.Link() != a.Master+"."+strconv.Itoa(a.VLAN)
}

const bridgePrefix = "cni"

// BridgeName returns the name of the bridge that carries a VLAN.
func BridgeName(id int) string { return bridgePrefix + strconv.Itoa(id) }

// VLANOfBridge is the reverse of BridgeName. It returns 0 for any other name.
func VLANOfBridge(name string) int {
	id, err := strconv.Atoi(strings.TrimPrefix(name, bridgePrefix))
	if err != nil || BridgeName(id) != name {
		return 0
	}
	return id
}

// SplitVLANName takes <master>.<id> apart. Any other name is a master with the id 0.
func SplitVLANName(name string) (master string, id int) {
	const lastID = 4094
	dot := strings.LastIndexByte(name, '.')
	id, err := strconv.Atoi(name[dot+1:])
	if dot < 1 || err != nil || id < 1 || id > lastID || name[dot+1:] != strconv.Itoa(id) {
		return name, 0
	}
	return name[:dot], id
}

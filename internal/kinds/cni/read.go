package cni

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// Definition is what a NetworkAttachmentDefinition says.
type Definition struct {
	Attachment
	Addresses []Address
	// Gateways holds the next hops of its routes.
	Gateways []string
}

// writtenPlugin is the part of a plugin's configuration that is read. It leaves out the fields that other plugins use
// for values of other types.
type writtenPlugin struct {
	Type                   Plugin
	Master, Device, Bridge string
	VLANID, VLAN, MTU      int
	Args                   args
	IPAM                   struct {
		Addresses []Address
		Routes    []Route
	}
}

// Read reads a NetworkAttachmentDefinition, whose configuration is a list of plugins or a single one.
func Read(nad *krm.Object) (Definition, error) {
	var written struct {
		writtenPlugin
		Plugins []writtenPlugin
	}
	if err := json.Unmarshal([]byte(nad.Get("spec", "config").Text()), &written); err != nil {
		return Definition{}, err
	}
	main := written.writtenPlugin
	if len(written.Plugins) > 0 {
		main = written.Plugins[0]
	}
	a := Attachment{Plugin: main.Type, MTU: main.MTU, Resource: nad.Annotation(ResourceKey)}
	for _, p := range written.Plugins {
		if p.Type == tuning {
			a.MTU = cmp.Or(p.MTU, a.MTU)
		}
	}
	master := nad.Annotation(MasterKey)
	switch link := cmp.Or(main.Master, main.Device); {
	case a.Plugin == VLAN:
		a.Master, a.VLAN = main.Master, main.VLANID
	case a.Plugin == Bridge:
		a.Master, a.VLAN = master, VLANOfBridge(main.Bridge)
	case a.Plugin.NeedsResource():
		// Nephio's NAD has the VLAN in a master, which the plugin ignores.
		_, inMaster := SplitVLANName(link)
		a.VLAN = cmp.Or(main.VLAN, inMaster)
	case link == master:
		a.Master = master
	default:
		a.Master, a.VLAN = SplitVLANName(link)
		a.Master = cmp.Or(master, a.Master)
	}
	definition := Definition{Attachment: a, Addresses: main.IPAM.Addresses}
	for _, address := range main.Args.CNI.IPs {
		if !slices.ContainsFunc(definition.Addresses, func(known Address) bool { return known.Address == address }) {
			definition.Addresses = append(definition.Addresses, Address{Address: address})
		}
	}
	for _, route := range main.IPAM.Routes {
		definition.Gateways = append(definition.Gateways, route.Gateway)
	}
	return definition, nil
}

// PluginWithoutResource returns a NetworkAttachmentDefinition's plugin if that needs a resource and is given none, or "".
func PluginWithoutResource(nad *krm.Object) Plugin {
	// The names of both such plugins hold this word, and most configurations need no parsing without it.
	if nad.Annotation(ResourceKey) != "" || !strings.Contains(nad.Get("spec", "config").Text(), string(SRIOV)) {
		return ""
	}
	definition, err := Read(nad)
	if err != nil || !definition.Plugin.NeedsResource() {
		return ""
	}
	return definition.Plugin
}

// NAD is a NetworkAttachmentDefinition together with what [Read] returns for it.
type NAD struct {
	*krm.Object
	Definition Definition
	Unreadable error
}

// ReadAll reads a package's NetworkAttachmentDefinitions, sorted by name.
func ReadAll(pkg *krm.Package) []NAD {
	var nads []NAD
	for _, o := range nephio.NAD.In(pkg) {
		definition, err := Read(o)
		nads = append(nads, NAD{Object: o, Definition: definition, Unreadable: err})
	}
	return nads
}

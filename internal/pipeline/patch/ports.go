package patch

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/specialize/specialize/lib/krm"
)

// Ports are matched by their number and their protocol. kyaml does not know that the default is TCP. Of two ports with
// one number it loses one, unless both name their protocol.

const protocolKey, tcp = "protocol", "TCP"

func isTCP(port krm.Field) bool { return cmp.Or(port.Get(protocolKey).Text(), tcp) == tcp }

// spellProtocols gives ports that have one number the default protocol, if any of them names its own.
func spellProtocols(ports []krm.Field) {
	if !slices.ContainsFunc(ports, func(port krm.Field) bool { return port.Get(protocolKey).Exists() }) {
		return
	}
	for _, port := range ports {
		if !port.Get(protocolKey).Exists() {
			port.Get(protocolKey).Set(krm.Str(tcp))
		}
	}
}

// fitPort readies a patch's port, and the object's ports that have its number.
func fitPort(port krm.Field, twins []krm.Field) {
	if !port.Get(protocolKey).Exists() && !slices.ContainsFunc(twins, isTCP) {
		return
	}
	// kyaml keeps a port that is deleted without its protocol, if any other in the list has one.
	if port.Get("$patch").Exists() && isTCP(port) {
		port.Get(protocolKey).Set(krm.Str(tcp))
	}
	spellProtocols(append(slices.Clone(twins), port))
}

// spellProtocolsIn calls spellProtocols for a whole list, whose ports have their numbers under the given key.
func spellProtocolsIn(list krm.Field, key string) {
	byNumber := map[string][]krm.Field{}
	for _, port := range list.Items() {
		if port.IsMap() {
			number := string(port.Get(key).JSON())
			byNumber[number] = append(byNumber[number], port)
		}
	}
	for _, ports := range byNumber {
		spellProtocols(ports)
	}
}

// spellProtocolsBelow does that for each list of ports in an object, since kyaml also merges those that the patch does
// not mention. at is the path to the field.
func spellProtocolsBelow(field krm.Field, top *openapi.ResourceSchema, at []string) {
	switch {
	case field.IsMap():
		for key, value := range field.Entries() {
			spellProtocolsBelow(value, top, append(at, key))
		}
	case field.IsList() && at[len(at)-1] == "ports":
		if schema := top.Lookup(at...); schema != nil {
			if keys := mergeKeys(field, schema); slices.Contains(keys, protocolKey) {
				spellProtocolsIn(field, keys[0])
			}
		}
	case field.IsList():
		for _, item := range field.Items() {
			spellProtocolsBelow(item, top, append(at, openapi.Elements))
		}
	}
}

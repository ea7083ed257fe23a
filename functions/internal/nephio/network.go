package nephio

import "github.com/specialize/specialize/lib/krm"

// NetworkVLANKey is the annotation by which a Network asks for a VLAN id, or one from a range.
const NetworkVLANKey = "specialize.krm/vlan"

// TableNames returns the names of a Network's routing tables.
func TableNames(network *krm.Object) []string {
	var names []string
	for _, table := range network.Get("spec", "routingTables").Items() {
		names = append(names, table.Get("name").Text())
	}
	return names
}

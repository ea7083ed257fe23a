package nephio

import (
	"strings"

	"github.com/specialize/specialize/functions/internal/phrase"
	"github.com/specialize/specialize/lib/krm"
)

// NetworkVLANKey is the annotation by which a Network asks for a VLAN id, or one from a range.
const NetworkVLANKey = "specialize.krm/vlan"

// CheckNetwork records a fault for a mistyped key of a Network. Passed over, it would leave a blueprint's copy of the
// network in force, or the network on any VLAN.
func CheckNetwork(o *krm.Object) {
	checkKeys(o.Root(), "spec")
	checkKeys(o.Get("spec"), "routingTables")
	for key, value := range o.Get("metadata", "annotations").Entries() {
		if key != NetworkVLANKey && (strings.HasPrefix(key, NetworkVLANKey) || phrase.IsSlip(key, NetworkVLANKey)) {
			value.Failf("is not a known annotation; write %s", NetworkVLANKey)
		}
	}
	for _, table := range o.Get("spec", "routingTables").Items() {
		checkKeys(table, "prefixes")
	}
}

// TableNames returns the names of a Network's routing tables.
func TableNames(network *krm.Object) []string {
	var names []string
	for _, table := range network.Get("spec", "routingTables").Items() {
		names = append(names, table.Get("name").Text())
	}
	return names
}

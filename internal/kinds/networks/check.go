package networks

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// Check records a fault for a mistyped key of a Network. Passed over, it would leave a blueprint's copy of the
// network in force, or the network on any VLAN.
func Check(o *krm.Object) {
	nephio.CheckKeys(o.Root(), "spec")
	nephio.CheckKeys(o.Get("spec"), "routingTables")
	for key, value := range o.Get("metadata", "annotations").Entries() {
		if slices.Contains(annotationKeys(), key) {
			continue
		}
		for _, meant := range annotationKeys() {
			if strings.HasPrefix(key, meant) || diag.IsLikelyTypo(key, meant) {
				value.Failf("is not a known annotation; write %s", meant)
			}
		}
	}
	for _, table := range o.Get("spec", "routingTables").Items() {
		nephio.CheckKeys(table, "prefixes")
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

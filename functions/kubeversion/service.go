package kubeversion

import (
	"cmp"
	"slices"
	"strings"
)

// protocolsOf returns the protocols of a Service's ports, sorted and without repeats.
func protocolsOf(h hit) []string {
	var protocols []string
	for _, port := range h.value.Items() {
		protocols = append(protocols, cmp.Or(port.Get("protocol").Text(), "TCP"))
	}
	slices.Sort(protocols)
	return slices.Compact(protocols)
}

func balancesMixedProtocols(h hit) bool {
	return h.parent.Get("type").Text() == "LoadBalancer" && len(protocolsOf(h)) > 1
}

// refuseMixedProtocols does not split the Service, since the parts would get addresses of their own.
func refuseMixedProtocols(f *fitting, h hit) {
	f.fail(h.value, "mixes %s, which Kubernetes %s refuses in a LoadBalancer; write one Service for each protocol%s",
		strings.Join(protocolsOf(h), " and "), f.target, f.otherWays(h.row.support()))
}

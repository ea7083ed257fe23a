package kubeversion

import "github.com/specialize/specialize/lib/krm"

// topologyFields holds the keys of a v1beta1 endpoint's topology that are fields in v1.
var topologyFields = [...]struct{ label, field string }{{"kubernetes.io/hostname", "nodeName"}, {"topology.kubernetes.io/zone", "zone"}}

func convertEndpointSlice(f *fitting, _, to api) {
	if addressType := f.object.Get("addressType"); addressType.Text() == "IP" {
		f.fail(addressType, "is IP, which %s does not have; write IPv4 or IPv6, with one slice for each", to.version)
	}
	for _, endpoint := range f.object.Get("endpoints").Items() {
		if to.isStable() {
			f.raiseTopology(endpoint)
		} else {
			lowerTopology(endpoint)
		}
	}
}

func (f *fitting) raiseTopology(endpoint krm.Field) {
	topology := endpoint.Get("topology")
	for _, t := range topologyFields {
		if !endpoint.Get(t.field).Exists() {
			topology.CopyEntry(t.label, endpoint, t.field)
		}
		topology.Delete(t.label)
	}
	for _, value := range topology.Entries() {
		f.mend(krm.Warning, value, "removed", "cannot be written in discovery.k8s.io/v1")
	}
	endpoint.Delete("topology")
}

func lowerTopology(endpoint krm.Field) {
	endpoint.Rename("deprecatedTopology", "topology")
	for _, t := range topologyFields {
		if endpoint.Get(t.field).Exists() {
			endpoint.CopyEntry(t.field, endpoint.Get("topology"), t.label)
		}
		endpoint.Delete(t.field)
	}
}

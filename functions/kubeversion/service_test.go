package kubeversion

import "testing"

func TestServiceProtocolsAreCheckedAgainstTheTarget(t *testing.T) {
	service := func(serviceType, ports string) string {
		return object("v1", "Service", "spec: {type: "+serviceType+", ports: ["+ports+"]}")
	}
	const both, sctp = "{port: 53}, {port: 53, protocol: UDP}", "{protocol: SCTP}"
	mixed := service("LoadBalancer", both)
	runRows(t, []row{
		{name: "mixed", target: 23, input: mixed, err: "spec.ports mixes TCP and UDP, which Kubernetes 1.23 refuses in a LoadBalancer; write one Service for each"},
		{name: "mixed by default", target: 24, input: mixed},
		{name: "mixed by the gate", target: 20, settings: "featureGates=MixedProtocolLBService", input: mixed},
		{name: "before the gate", target: 19, settings: "featureGates=MixedProtocolLBService", input: mixed, err: "1.24 or later"},
		{name: "no load balancer", target: 21, input: service("NodePort", both)},
		{name: "TCP is the default", target: 21, input: service("LoadBalancer", "{port: 1}, {port: 2, protocol: TCP}")},
	})
	for kind, input := range map[string]string{
		"Service":       service("ClusterIP", sctp),
		"Deployment":    deployment("containers: [{ports: [" + sctp + "]}]"),
		"Endpoints":     object("v1", "Endpoints", "subsets: [{ports: ["+sctp+"]}]"),
		"NetworkPolicy": object("networking.k8s.io/v1", "NetworkPolicy", "spec: {egress: [{ports: ["+sctp+"]}]}"),
	} {
		runRows(t, []row{
			{name: "no SCTP in a " + kind, target: 18, input: input, err: "featureGates=SCTPSupport"},
			{name: "SCTP in a " + kind, target: 19, input: input},
		})
	}
}

package setlabels

import (
	"sync"

	"github.com/specialize/specialize/functions/catalog/internal/edit"
)

// workloads says where each kind has the spec that holds its pod template, and whether it must have a selector there.
var workloads = [...]struct {
	group, kind, spec, selector string
	required                    bool
}{
	{"", "ReplicationController", "spec", "selector", true},
	{"", "Deployment", "spec", "selector/matchLabels", true},
	{"", "ReplicaSet", "spec", "selector/matchLabels", true},
	{"", "DaemonSet", "spec", "selector/matchLabels", true},
	{"apps", "StatefulSet", "spec", "selector/matchLabels", true},
	{"batch", "Job", "spec", "selector/matchLabels", false},
	{"batch", "CronJob", "spec/jobTemplate/spec", "selector/matchLabels", false},
}

// podTerms holds the parts of a pod's spec that have a labelSelector.
var podTerms = [...]string{
	"topologySpreadConstraints",
	"affinity/podAffinity/requiredDuringSchedulingIgnoredDuringExecution",
	"affinity/podAffinity/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
	"affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution",
	"affinity/podAntiAffinity/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
}

// places lists the maps of labels. Those with Create get every label, and the others only have theirs updated.
var places = sync.OnceValue(func() []edit.FieldSpec {
	const networking = "networking.k8s.io"
	specs := []edit.FieldSpec{
		{Path: "metadata/labels", Create: true},
		{Version: "v1", Kind: "Service", Path: "spec/selector", Create: true},
		{Group: "batch", Kind: "CronJob", Path: "spec/jobTemplate/metadata/labels", Create: true},
		{Group: "apps", Kind: "StatefulSet", Path: "spec/volumeClaimTemplates[]/metadata/labels", Create: true},
		{Group: "policy", Kind: "PodDisruptionBudget", Path: "spec/selector/matchLabels"},
		{Group: networking, Kind: "NetworkPolicy", Path: "spec/podSelector/matchLabels"},
		{Group: networking, Kind: "NetworkPolicy", Path: "spec/ingress/from/podSelector/matchLabels"},
		{Group: networking, Kind: "NetworkPolicy", Path: "spec/egress/to/podSelector/matchLabels"},
	}
	for _, w := range workloads {
		add := func(path string, create bool) {
			specs = append(specs, edit.FieldSpec{Group: w.group, Kind: w.kind, Path: w.spec + "/" + path, Create: create})
		}
		add(w.selector, w.required)
		add("template/metadata/labels", true)
		for _, term := range podTerms {
			add("template/spec/"+term+"/labelSelector/matchLabels", false)
		}
	}
	return specs
})

package setnamespace

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

type scope int

const (
	unknown scope = iota
	namespaced
	clusterWide
)

type groupScopes struct {
	group                   string
	namespaced, clusterWide []string
}

// builtIn is the scope of Kubernetes' own kinds. kyaml knows them too, but only those of 1.21, and by parsing a schema.
var builtIn = [...]groupScopes{
	{"", []string{
		"ConfigMap", "Endpoints", "Event", "LimitRange", "PersistentVolumeClaim", "Pod", "PodTemplate",
		"ReplicationController", "ResourceQuota", "Secret", "Service", "ServiceAccount",
	}, []string{"Namespace", "Node", "PersistentVolume"}},
	{"admissionregistration.k8s.io", nil, []string{
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	}},
	{"apiextensions.k8s.io", nil, []string{"CustomResourceDefinition"}},
	{"apiregistration.k8s.io", nil, []string{"APIService"}},
	{"apps", []string{"ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"}, nil},
	{"autoscaling", []string{"HorizontalPodAutoscaler"}, nil},
	{"batch", []string{"CronJob", "Job"}, nil},
	{"certificates.k8s.io", nil, []string{"CertificateSigningRequest", "ClusterTrustBundle"}},
	{"coordination.k8s.io", []string{"Lease", "LeaseCandidate"}, nil},
	{"discovery.k8s.io", []string{"EndpointSlice"}, nil},
	{"events.k8s.io", []string{"Event"}, nil},
	{"extensions", []string{"DaemonSet", "Deployment", "Ingress", "NetworkPolicy", "ReplicaSet"}, []string{"PodSecurityPolicy"}},
	{"flowcontrol.apiserver.k8s.io", nil, []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{"networking.k8s.io", []string{"Ingress", "NetworkPolicy"}, []string{"IPAddress", "IngressClass", "ServiceCIDR"}},
	{"node.k8s.io", nil, []string{"RuntimeClass"}},
	{"policy", []string{"PodDisruptionBudget"}, []string{"PodSecurityPolicy"}},
	{"rbac.authorization.k8s.io", []string{"Role", "RoleBinding"}, []string{"ClusterRole", "ClusterRoleBinding"}},
	{"resource.k8s.io", []string{"ResourceClaim", "ResourceClaimTemplate"}, []string{"DeviceClass", "ResourceSlice"}},
	{"scheduling.k8s.io", nil, []string{"PriorityClass"}},
	{"storage.k8s.io", []string{"CSIStorageCapacity"}, []string{
		"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass",
	}},
}

func scopeOf(t krm.Type) scope {
	group := t.Group()
	for _, g := range &builtIn {
		switch {
		case g.group != group:
		case slices.Contains(g.namespaced, t.Kind):
			return namespaced
		case slices.Contains(g.clusterWide, t.Kind):
			return clusterWide
		}
	}
	return unknown
}

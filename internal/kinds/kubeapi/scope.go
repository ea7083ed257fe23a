package kubeapi

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// Scope says whether the objects of a kind lie in a namespace.
type Scope int

// The scopes.
const (
	Unknown Scope = iota
	Namespaced
	ClusterWide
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
	{"certificates.k8s.io", []string{"PodCertificateRequest"}, []string{"CertificateSigningRequest", "ClusterTrustBundle"}},
	{"coordination.k8s.io", []string{"Lease", "LeaseCandidate"}, nil},
	{"discovery.k8s.io", []string{"EndpointSlice"}, nil},
	{"events.k8s.io", []string{"Event"}, nil},
	{"extensions", []string{"DaemonSet", "Deployment", "Ingress", "NetworkPolicy", "ReplicaSet"}, []string{"PodSecurityPolicy"}},
	{"flowcontrol.apiserver.k8s.io", nil, []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{"networking.k8s.io", []string{"Ingress", "NetworkPolicy"}, []string{"IPAddress", "IngressClass", "ServiceCIDR"}},
	{"node.k8s.io", nil, []string{"RuntimeClass"}},
	{"policy", []string{"PodDisruptionBudget"}, []string{"PodSecurityPolicy"}},
	{"rbac.authorization.k8s.io", []string{"Role", "RoleBinding"}, []string{"ClusterRole", "ClusterRoleBinding"}},
	{"resource.k8s.io", []string{"ResourceClaim", "ResourceClaimTemplate"}, []string{"DeviceClass", "DeviceTaintRule", "ResourceSlice"}},
	{"scheduling.k8s.io", []string{"PodGroup", "Workload"}, []string{"PriorityClass"}},
	{"storage.k8s.io", []string{"CSIStorageCapacity"}, []string{
		"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass",
	}},
	{"storagemigration.k8s.io", nil, []string{"StorageVersionMigration"}},
}

// ScopeOf returns the scope of one of Kubernetes' own kinds, or of a kind that one of the definitions defines.
func ScopeOf(t krm.Type, definitions ...Definition) Scope {
	group := t.Group()
	for _, g := range &builtIn {
		switch {
		case g.group != group:
		case slices.Contains(g.namespaced, t.Kind):
			return Namespaced
		case slices.Contains(g.clusterWide, t.Kind):
			return ClusterWide
		}
	}
	for _, d := range definitions {
		if d.Group == group && d.Kind == t.Kind {
			return d.Scope
		}
	}
	return Unknown
}

// Definition is what a CustomResourceDefinition adds to a cluster's API.
type Definition struct {
	Group, Kind string
	Scope       Scope
	// Versions holds the names of the versions that are served.
	Versions []string
}

// Served returns the definition's part of the list that [Served] begins.
func (d Definition) Served() []string {
	var served []string
	for _, version := range d.Versions {
		served = append(served, d.Group+"/"+version, d.Group+"/"+version+"/"+d.Kind)
	}
	return served
}

// Definitions reads the CustomResourceDefinitions among some objects. It leaves the objects as they are.
func Definitions(objects []*krm.Object) []Definition {
	var definitions []Definition
	for _, o := range objects {
		if o.Is(krm.Type{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}) && !o.IsLocalConfig() {
			definitions = append(definitions, readDefinition(o.Clone().Get("spec")))
		}
	}
	return definitions
}

func readDefinition(spec krm.Field) Definition {
	d := Definition{Group: spec.Get("group").Text(), Kind: spec.Get("names", "kind").Text(), Scope: Namespaced}
	if spec.Get("scope").Text() == "Cluster" {
		d.Scope = ClusterWide
	}
	for _, version := range spec.Get("versions").Items() {
		if version.Get("served").Bool() {
			d.Versions = append(d.Versions, version.Get("name").Text())
		}
	}
	if only := spec.Get("version").Text(); only != "" && d.Versions == nil { // as v1beta1 has it
		d.Versions = []string{only}
	}
	return d
}

// DefaultNamespace gives a namespace to each deployed object that names none, unless its kind is known to have none.
func DefaultNamespace(objects []*krm.Object, namespace string, definitions []Definition) {
	if namespace == "" {
		return
	}
	for _, o := range objects {
		if o.Namespace() == "" && !o.IsLocalConfig() && !o.Is(krm.Kptfile()) && ScopeOf(o.Type(), definitions...) != ClusterWide {
			o.SetNamespace(namespace)
		}
	}
}

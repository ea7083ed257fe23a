// Package kubeapi knows which kinds a Kubernetes cluster serves: its own by release, and those of CustomResourceDefinitions.
package kubeapi

import (
	"math"
	"slices"
	"strings"
)

// Never stands for the release that removes a stable version.
const Never = math.MaxInt32

// Version is one API version of a kind. Releases are minor numbers, so 25 is Kubernetes 1.25.
type Version struct {
	APIVersion string
	// First is the first release that has the version, and Gone the first that no longer has it.
	First, Gone int
	// OptIn is true for the betas since 1.24, which a cluster serves only if it turns them on.
	OptIn bool
}

func stable(version string, first int) Version      { return Version{version, first, Never, false} }
func beta(version string, first, gone int) Version  { return Version{version, first, gone, false} }
func optIn(version string, first, gone int) Version { return Version{version, first, gone, true} }

// Lineage holds the versions that some kinds have had, oldest first.
type Lineage struct {
	// Kinds holds the names of the kinds, with spaces between them.
	Kinds    string
	Versions []Version
}

// Lineages returns the history of each kind that has had more than one version, or came after Kubernetes 1.9.
func Lineages() []Lineage {
	const (
		extensions = "extensions/v1beta1"
		admission  = "admissionregistration.k8s.io/"
		authn      = "authentication.k8s.io/"
		authz      = "authorization.k8s.io/"
		certs      = "certificates.k8s.io/"
		flow       = "flowcontrol.apiserver.k8s.io/"
		network    = "networking.k8s.io/"
		resource   = "resource.k8s.io/"
		storage    = "storage.k8s.io/"
	)
	// graduated is the common history: a v1beta1, and then a v1.
	graduated := func(group string, first, gone, v1 int) []Version {
		return []Version{beta(group+"v1beta1", first, gone), stable(group+"v1", v1)}
	}
	optedIn := func(group string, first, gone, v1 int) []Version {
		return []Version{optIn(group+"v1beta1", first, gone), stable(group+"v1", v1)}
	}
	apps := func(older ...Version) []Version {
		return append(older, beta("apps/v1beta2", 8, 16), stable("apps/v1", 9))
	}
	flowControl := []Version{beta(flow+"v1beta1", 20, 26), beta(flow+"v1beta2", 23, 29), beta(flow+"v1beta3", 26, 32), stable(flow+"v1", 29)}

	return []Lineage{
		{"Deployment", apps(beta(extensions, 1, 16), beta("apps/v1beta1", 6, 16))},
		{"DaemonSet", apps(beta(extensions, 1, 16))},
		{"ReplicaSet", apps(beta(extensions, 2, 16))},
		{"StatefulSet", apps(beta("apps/v1beta1", 5, 16))},
		{"ControllerRevision", apps(beta("apps/v1beta1", 7, 16))},
		{"CronJob", graduated("batch/", 8, 25, 21)},
		{"HorizontalPodAutoscaler", []Version{beta("autoscaling/v2beta1", 8, 25), beta("autoscaling/v2beta2", 12, 26), stable("autoscaling/v2", 23)}},
		{"HorizontalPodAutoscaler", []Version{stable("autoscaling/v1", 2)}},
		{"PodDisruptionBudget", graduated("policy/", 5, 25, 21)},
		{"PodSecurityPolicy", []Version{beta(extensions, 2, 16), beta("policy/v1beta1", 10, 25)}},
		{"PriorityClass", graduated("scheduling.k8s.io/", 11, 22, 14)},
		{"Workload PodGroup", []Version{optIn("scheduling.k8s.io/v1beta1", 37, 43)}},
		{"RuntimeClass", graduated("node.k8s.io/", 13, 25, 20)},

		{"NetworkPolicy", []Version{beta(extensions, 3, 16), stable(network+"v1", 7)}},
		{"Ingress", append([]Version{beta(extensions, 1, 22)}, graduated(network, 14, 22, 19)...)},
		{"IngressClass", graduated(network, 18, 22, 19)},
		{"IPAddress ServiceCIDR", optedIn(network, 31, 37, 33)},
		{"EndpointSlice", graduated("discovery.k8s.io/", 16, 25, 21)},

		{"CustomResourceDefinition", graduated("apiextensions.k8s.io/", 7, 22, 16)},
		{"APIService", graduated("apiregistration.k8s.io/", 7, 22, 10)},
		{"MutatingWebhookConfiguration ValidatingWebhookConfiguration", graduated(admission, 9, 22, 16)},
		{"ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding", optedIn(admission, 28, 34, 30)},
		{"MutatingAdmissionPolicy MutatingAdmissionPolicyBinding", optedIn(admission, 34, 40, 36)},
		{"FlowSchema", flowControl},
		{"PriorityLevelConfiguration", flowControl},
		{"Lease", graduated("coordination.k8s.io/", 12, 22, 14)},
		{"LeaseCandidate", []Version{optIn("coordination.k8s.io/v1beta1", 33, 39)}},
		{"Event", graduated("events.k8s.io/", 8, 25, 19)},

		{"Role ClusterRole RoleBinding ClusterRoleBinding", graduated("rbac.authorization.k8s.io/", 6, 22, 8)},
		{"CertificateSigningRequest", graduated(certs, 12, 22, 19)},
		{"ClusterTrustBundle", optedIn(certs, 33, 40, 37)},
		{"PodCertificateRequest", optedIn(certs, 35, 40, 37)},
		{"TokenReview", graduated(authn, 4, 22, 6)},
		{"SelfSubjectReview", optedIn(authn, 27, 33, 28)},
		{"SubjectAccessReview LocalSubjectAccessReview", graduated(authz, 2, 22, 6)},
		{"SelfSubjectAccessReview", graduated(authz, 2, 22, 6)},
		{"SelfSubjectRulesReview", graduated(authz, 8, 22, 8)},

		{"StorageClass", graduated(storage, 4, 22, 6)},
		{"VolumeAttachment", graduated(storage, 10, 22, 13)},
		{"CSINode", graduated(storage, 14, 22, 17)},
		{"CSIDriver", graduated(storage, 14, 22, 18)},
		{"CSIStorageCapacity", graduated(storage, 21, 27, 24)},
		{"VolumeAttributesClass", optedIn(storage, 31, 37, 34)},
		{"StorageVersionMigration", optedIn("storagemigration.k8s.io/", 35, 40, 37)},

		{"DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice",
			[]Version{optIn(resource+"v1beta1", 32, 38), optIn(resource+"v1beta2", 33, 39), stable(resource+"v1", 34)}},
		{"DeviceTaintRule", []Version{optIn(resource+"v1beta2", 36, 42), stable(resource+"v1", 37)}},
	}
}

// unchanged holds the kinds that have had only their stable version since Kubernetes 1.9.
func unchanged() []Lineage {
	const core = "Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node PersistentVolume PersistentVolumeClaim " +
		"Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount"
	return []Lineage{{core, []Version{stable("v1", 0)}}, {"Job", []Version{stable("batch/v1", 2)}}}
}

// Served returns what a release serves by default, sorted and as Helm lists it: each API version alone, and each
// followed by a kind, as in policy/v1/PodDisruptionBudget.
func Served(release int) []string {
	var served []string
	for _, l := range slices.Concat(Lineages(), unchanged()) {
		for _, v := range l.Versions {
			if v.OptIn || release < v.First || release >= v.Gone {
				continue
			}
			served = append(served, v.APIVersion)
			for kind := range strings.FieldsSeq(l.Kinds) {
				served = append(served, v.APIVersion+"/"+kind)
			}
		}
	}
	slices.Sort(served)
	return slices.Compact(served)
}

package kubeversion

import (
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/lib/krm"
)

// api is one version of a kind.
type api struct {
	version string
	// first is the first release that has the version, and gone the first that no longer has.
	first, gone release
	// optIn is true for the betas since 1.24, which a cluster serves only if it turns them on.
	optIn bool
}

func stable(version string, first release) api      { return api{version, first, never, false} }
func beta(version string, first, gone release) api  { return api{version, first, gone, false} }
func optIn(version string, first, gone release) api { return api{version, first, gone, true} }

func (a api) in(r release) bool { return a.first <= r && r < a.gone }
func (a api) group() string     { return krm.Type{APIVersion: a.version}.Group() }
func (a api) isStable() bool    { return !strings.Contains(a.version, "beta") }

// conversion edits an object's fields from one version's form to another's.
type conversion func(f *fitting, from, to api)

// lineage holds the versions that some kinds have had, oldest first.
type lineage struct {
	kinds    string
	convert  conversion // nil where only apiVersion changes
	versions []api
}

func lineages() []lineage {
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
	graduated := func(group string, first, gone, v1 release) []api {
		return []api{beta(group+"v1beta1", first, gone), stable(group+"v1", v1)}
	}
	optedIn := func(group string, first, gone, v1 release) []api {
		return []api{optIn(group+"v1beta1", first, gone), stable(group+"v1", v1)}
	}
	apps := func(older ...api) []api { return append(older, beta("apps/v1beta2", 8, 16), stable("apps/v1", 9)) }
	flowControl := []api{beta(flow+"v1beta1", 20, 26), beta(flow+"v1beta2", 23, 29), beta(flow+"v1beta3", 26, 32), stable(flow+"v1", 29)}

	return []lineage{
		{"Deployment", convertWorkload, apps(beta(extensions, 1, 16), beta("apps/v1beta1", 6, 16))},
		{"DaemonSet", convertWorkload, apps(beta(extensions, 1, 16))},
		{"ReplicaSet", convertWorkload, apps(beta(extensions, 2, 16))},
		{"StatefulSet", convertWorkload, apps(beta("apps/v1beta1", 5, 16))},
		{"ControllerRevision", nil, apps(beta("apps/v1beta1", 7, 16))},
		{"CronJob", nil, graduated("batch/", 8, 25, 21)},
		{"HorizontalPodAutoscaler", convertAutoscaler, []api{beta("autoscaling/v2beta1", 8, 25), beta("autoscaling/v2beta2", 12, 26), stable("autoscaling/v2", 23)}},
		{"HorizontalPodAutoscaler", nil, []api{stable("autoscaling/v1", 2)}},
		{"PodDisruptionBudget", convertBudget, graduated("policy/", 5, 25, 21)},
		{"PodSecurityPolicy", nil, []api{beta(extensions, 2, 16), beta("policy/v1beta1", 10, 25)}},
		{"PriorityClass", nil, graduated("scheduling.k8s.io/", 11, 22, 14)},
		{"Workload PodGroup", nil, []api{optIn("scheduling.k8s.io/v1beta1", 37, 43)}},
		{"RuntimeClass", nil, graduated("node.k8s.io/", 13, 25, 20)},

		{"NetworkPolicy", nil, []api{beta(extensions, 3, 16), stable(network+"v1", 7)}},
		{"Ingress", convertIngress, append([]api{beta(extensions, 1, 22)}, graduated(network, 14, 22, 19)...)},
		{"IngressClass", nil, graduated(network, 18, 22, 19)},
		{"IPAddress ServiceCIDR", nil, optedIn(network, 31, 37, 33)},
		{"EndpointSlice", convertEndpointSlice, graduated("discovery.k8s.io/", 16, 25, 21)},

		{"CustomResourceDefinition", convertDefinition, graduated("apiextensions.k8s.io/", 7, 22, 16)},
		{"APIService", nil, graduated("apiregistration.k8s.io/", 7, 22, 10)},
		{"MutatingWebhookConfiguration ValidatingWebhookConfiguration", convertWebhooks, graduated(admission, 9, 22, 16)},
		{"ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding", nil, optedIn(admission, 28, 34, 30)},
		{"MutatingAdmissionPolicy MutatingAdmissionPolicyBinding", nil, optedIn(admission, 34, 40, 36)},
		{"FlowSchema", nil, flowControl},
		{"PriorityLevelConfiguration", convertPriorityLevel, flowControl},
		{"Lease", nil, graduated("coordination.k8s.io/", 12, 22, 14)},
		{"LeaseCandidate", nil, []api{optIn("coordination.k8s.io/v1beta1", 33, 39)}},
		{"Event", convertEvent, graduated("events.k8s.io/", 8, 25, 19)},

		{"Role ClusterRole RoleBinding ClusterRoleBinding", nil, graduated(rbacGroup+"/", 6, 22, 8)},
		{"CertificateSigningRequest", convertSigningRequest, graduated(certs, 12, 22, 19)},
		{"ClusterTrustBundle", nil, optedIn(certs, 33, 40, 37)},
		{"PodCertificateRequest", nil, optedIn(certs, 35, 40, 37)},
		{"TokenReview", nil, graduated(authn, 4, 22, 6)},
		{"SelfSubjectReview", nil, optedIn(authn, 27, 33, 28)},
		{"SubjectAccessReview LocalSubjectAccessReview", convertAccessReview, graduated(authz, 2, 22, 6)},
		{"SelfSubjectAccessReview", nil, graduated(authz, 2, 22, 6)},
		{"SelfSubjectRulesReview", nil, graduated(authz, 8, 22, 8)},

		{"StorageClass", nil, graduated(storage, 4, 22, 6)},
		{"VolumeAttachment", nil, graduated(storage, 10, 22, 13)},
		{"CSINode", nil, graduated(storage, 14, 22, 17)},
		{"CSIDriver", nil, graduated(storage, 14, 22, 18)},
		{"CSIStorageCapacity", nil, graduated(storage, 21, 27, 24)},
		{"VolumeAttributesClass", nil, optedIn(storage, 31, 37, 34)},
		{"StorageVersionMigration", nil, optedIn("storagemigration.k8s.io/", 35, 40, 37)},

		{"DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice", convertDevices,
			[]api{optIn(resource+"v1beta1", 32, 38), optIn(resource+"v1beta2", 33, 39), stable(resource+"v1", 34)}},
		{"DeviceTaintRule", nil, []api{optIn(resource+"v1beta2", 36, 42), stable(resource+"v1", 37)}},
	}
}

// isBuiltIn tells Kubernetes' own groups from those of custom resources, some of which also end in k8s.io.
func isBuiltIn(group string) bool {
	if name, ok := strings.CutSuffix(group, ".k8s.io"); ok {
		switch name {
		case "admissionregistration", "apiextensions", "apiregistration", "auditregistration", "authentication", "authorization",
			"certificates", "coordination", "discovery", "events", "flowcontrol.apiserver", "internal.apiserver", "lifecycle",
			"networking", "node", "rbac.authorization", "resource", "scheduling", "settings", "storage", "storagemigration":
			return true
		}
		return false
	}
	return slices.Contains([]string{"", "apps", "autoscaling", "batch", "extensions", "policy"}, group)
}

var lineagesByKind = sync.OnceValue(func() map[string][]lineage {
	index := map[string][]lineage{}
	for _, l := range lineages() {
		for kind := range strings.FieldsSeq(l.kinds) {
			index[kind] = append(index[kind], l)
		}
	}
	return index
})

// lineageOf returns the lineage that has the type, and the type's version in it. For a version that never was, it
// returns a lineage of the same group and kind, if there is one, and false.
func lineageOf(t krm.Type) (lineage, api, bool) {
	var related lineage
	for _, l := range slices.Backward(lineagesByKind()[t.Kind]) {
		for _, a := range l.versions {
			if a.version == t.APIVersion {
				return l, a, true
			}
			if a.group() == t.Group() {
				related = l
			}
		}
	}
	return related, api{}, false
}

// newest returns the newest version for which ok is true.
func (l lineage) newest(ok func(api) bool) (api, bool) {
	for _, a := range slices.Backward(l.versions) {
		if ok(a) {
			return a, true
		}
	}
	return api{}, false
}

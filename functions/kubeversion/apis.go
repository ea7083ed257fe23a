package kubeversion

import (
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/internal/kinds/kubeapi"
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

// conversions holds, by the first of a lineage's kinds, what changes between its versions besides the apiVersion.
func conversions() map[string]conversion {
	return map[string]conversion{
		"Deployment":                   convertWorkload,
		"DaemonSet":                    convertWorkload,
		"ReplicaSet":                   convertWorkload,
		"StatefulSet":                  convertWorkload,
		"HorizontalPodAutoscaler":      convertAutoscaler,
		"PodDisruptionBudget":          convertBudget,
		"Ingress":                      convertIngress,
		"EndpointSlice":                convertEndpointSlice,
		"CustomResourceDefinition":     convertDefinition,
		"MutatingWebhookConfiguration": convertWebhooks,
		"PriorityLevelConfiguration":   convertPriorityLevel,
		"Event":                        convertEvent,
		"CertificateSigningRequest":    convertSigningRequest,
		"SubjectAccessReview":          convertAccessReview,
		"DeviceClass":                  convertDevices,
	}
}

func lineages() []lineage {
	var all []lineage
	convert := conversions()
	for _, known := range kubeapi.Lineages() {
		l := lineage{kinds: known.Kinds}
		if len(known.Versions) > 1 {
			l.convert = convert[strings.Fields(known.Kinds)[0]]
		}
		for _, v := range known.Versions {
			l.versions = append(l.versions, api{v.APIVersion, release(v.First), release(v.Gone), v.OptIn})
		}
		all = append(all, l)
	}
	return all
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

package kubeversion

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// A mark is a label or an annotation that Kubernetes acts on. Every release stores it, so none is ever removed.
type mark struct {
	// kind is Pod for templates of pods too.
	kind, section, key string
	// same holds the values that ask for what a release that ignores the mark does anyway.
	same []string
	// effect is what comes of its being ignored.
	effect string
}

// newMarks holds the marks that older releases ignore.
var newMarks = [...]struct {
	mark
	support
	// severity is an error where the effect changes what runs, when, or how isolated.
	severity krm.Severity
}{
	{mark{"Namespace", "labels", "pod-security.kubernetes.io/enforce", []string{"privileged"}, "pods that break the level would be admitted"},
		support{22, 23, "PodSecurity"}, krm.Error},
	{mark{"Namespace", "labels", "pod-security.kubernetes.io/audit", []string{"privileged"}, "the audit log would not note pods that break the level"},
		support{22, 23, "PodSecurity"}, krm.Warning},
	{mark{"Namespace", "labels", "pod-security.kubernetes.io/warn", []string{"privileged"}, "nobody would be warned of pods that break the level"},
		support{22, 23, "PodSecurity"}, krm.Warning},
	{mark{"Pod", "annotations", "controller.kubernetes.io/pod-deletion-cost", []string{"0"}, "scaling down would pick other pods"},
		support{21, 22, "PodDeletionCost"}, krm.Warning},
	{mark{"Service", "annotations", "service.kubernetes.io/topology-aware-hints", []string{"disabled", "Disabled"}, "traffic would not prefer its zone"},
		support{21, 24, "TopologyAwareHints"}, krm.Warning},
	{mark{"Service", "annotations", "service.kubernetes.io/topology-mode", []string{"disabled", "Disabled"}, "traffic would not prefer its zone"},
		support{27, 27, ""}, krm.Warning},
}

// deadMarks holds the marks that a field has replaced. Those of seccomp, which are converted, are in profiles.go.
var deadMarks = [...]struct {
	mark
	ignored release
	// field is the path of the replacement, and value what to give it.
	field []string
	value string
}{
	{mark{"Pod", "annotations", "scheduler.alpha.kubernetes.io/critical-pod", nil, "the pod can be evicted or left pending like any other"},
		16, []string{"spec", "priorityClassName"}, "system-cluster-critical or system-node-critical"},
	{mark{"Pod", "annotations", "security.alpha.kubernetes.io/sysctls", []string{""}, "the pod runs without these sysctls"},
		11, []string{"spec", "securityContext", "sysctls"}, "their names and values"},
	{mark{"Pod", "annotations", "security.alpha.kubernetes.io/unsafe-sysctls", []string{""}, "the pod runs without these sysctls"},
		11, []string{"spec", "securityContext", "sysctls"}, "their names and values"},
	{mark{"Service", "annotations", "service.alpha.kubernetes.io/tolerate-unready-endpoints", []string{"false"}, "pods that are not ready get no traffic or DNS record"},
		24, []string{"spec", "publishNotReadyAddresses"}, "true"},
}

// on returns the mark's field, if an object or a template of the given kind asks for something by it.
func (m mark) on(kind string, holder krm.Field) (krm.Field, bool) {
	if kind != m.kind {
		return krm.Field{}, false
	}
	field := holder.Get("metadata", m.section, m.key)
	return field, field.Present() && !slices.Contains(m.same, field.Text())
}

// checkMarks reports the labels and annotations that the target would store, and silently ignore.
func (f *fitting) checkMarks(kind string, holder krm.Field) {
	const ignored = "is %q, which Kubernetes %s ignores: %s; "
	for _, row := range newMarks {
		if f.has(row.support) {
			continue
		}
		if field, ok := row.on(kind, holder); ok {
			f.results.Add(row.severity, field.Errorf(ignored+"remove it%s", field.Text(), f.target, row.effect, f.otherWays(row.support)))
		}
	}
	for _, row := range deadMarks {
		if f.target < row.ignored {
			continue
		}
		if field, ok := row.on(kind, holder); ok && !holder.Get(row.field...).Exists() {
			f.warn(field, ignored+"set %s to %s", field.Text(), f.target, row.effect, holder.Get(row.field...).Path(), row.value)
		}
	}
}

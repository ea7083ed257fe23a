package kubeversion

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

func convertWebhooks(f *fitting, from, _ api) {
	failurePolicy, matchPolicy, timeout := "Ignore", "Exact", 30
	if from.isStable() {
		failurePolicy, matchPolicy, timeout = "Fail", "Equivalent", 10
	}
	names := map[string]bool{}
	for _, hook := range f.object.Get("webhooks").Items() {
		setDefault(hook.Get("failurePolicy"), krm.Str(failurePolicy))
		setDefault(hook.Get("matchPolicy"), krm.Str(matchPolicy))
		setDefault(hook.Get("timeoutSeconds"), krm.Int(timeout))
		if from.isStable() {
			continue
		}
		if reviews := hook.Get("admissionReviewVersions"); reviews.Len() == 0 {
			reviews.Set(krm.Seq(krm.Str("v1beta1")))
		}
		f.declareSideEffects(hook.Get("sideEffects"))
		name := hook.Get("name")
		if names[name.Text()] {
			f.fail(name, "%q is used twice, and v1 requires unique names; rename one", name.Text())
		}
		names[name.Text()] = true
	}
}

func (f *fitting) declareSideEffects(effects krm.Field) {
	switch declared := effects.Text(); {
	case declared == "None" || declared == "NoneOnDryRun":
	case declared != "" && declared != "Unknown":
		f.fail(effects, "is %s, but v1 requires None or NoneOnDryRun; have the webhook skip its side effects on a dry run, and write NoneOnDryRun", declared)
	case f.SideEffects == "":
		f.fail(effects, "is Unknown, but v1 requires None or NoneOnDryRun, and only the webhook's author knows which holds; "+
			"write it there, or pass sideEffects=None or sideEffects=NoneOnDryRun")
	default:
		effects.Set(krm.Str(f.SideEffects))
	}
}

// checkWebhookRules warns of a webhook that would no longer be called. Its rule is not widened, since the webhook would
// then be sent a version that it may not understand.
func (f *fitting) checkWebhookRules() {
	for _, hook := range f.object.Get("webhooks").Items() {
		for _, l := range lineages() {
			for kind := range strings.FieldsSeq(l.kinds) {
				f.checkWebhookKind(hook, kind)
			}
		}
	}
}

func (f *fitting) checkWebhookKind(hook krm.Field, kind string) {
	var dead krm.Field
	var deadVersion string
	resource := resourceOf(kind)
	for _, rule := range hook.Get("rules").Items() {
		resources := rule.Get("resources").Strings()
		for _, l := range lineagesByKind()[kind] {
			for _, a := range l.versions {
				_, version, _ := strings.Cut(a.version, "/")
				switch {
				case !covers(resources, resource) || !covers(rule.Get("apiGroups").Strings(), a.group()) || !covers(rule.Get("apiVersions").Strings(), version):
				case a.in(f.target):
					return
				case slices.Contains(resources, resource):
					dead, deadVersion = rule, a.version
				}
			}
		}
	}
	if to, ok := f.successor(krm.Type{APIVersion: deadVersion, Kind: kind}); ok {
		f.warn(dead, "matches %s only in %s, which Kubernetes %s does not serve, so the webhook may never see them; add %s once the webhook understands it",
			resource, deadVersion, f.target, to.version)
	}
}

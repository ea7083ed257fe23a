package nodetemplate

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/lib/krm"
)

// autoscalers holds the VerticalPodAutoscalers that set the requests of new pods, by their targets.
type autoscalers map[autoscalerTarget]autoscaler

type autoscalerTarget struct{ kind, namespace, name string }

// autoscaler holds a VerticalPodAutoscaler's policies and recommendations, by container name.
type autoscaler struct {
	policies    map[string]containerPolicy
	recommended map[string]corev1.ResourceList
}

type containerPolicy struct {
	off, requestsOnly bool
	// controlled is nil for all resources.
	controlled  []string
	least, most corev1.ResourceList
}

func readAutoscalers(objects []*krm.Object) autoscalers {
	// A manifest gives the policies. Only the cluster's copy has recommendations.
	all := autoscalers{}
	recommended := map[autoscalerTarget]map[string]corev1.ResourceList{}
	for _, o := range objects {
		for _, f := range o.Get("status", "recommendation", "containerRecommendations").Items() {
			target := targetOf(o)
			recommended[target] = overlay(recommended[target], map[string]corev1.ResourceList{f.Get("containerName").Text(): readResources(f.Get("target"))})
		}
	}
	for _, o := range preferManifests(objects) {
		if o.Get("spec", "updatePolicy", "updateMode").Text() == "Off" {
			continue
		}
		a := autoscaler{policies: map[string]containerPolicy{}, recommended: recommended[targetOf(o)]}
		for _, f := range o.Get("spec", "resourcePolicy", "containerPolicies").Items() {
			a.policies[f.Get("containerName").Text()] = containerPolicy{
				off: f.Get("mode").Text() == "Off", requestsOnly: f.Get("controlledValues").Text() == "RequestsOnly",
				controlled: f.Get("controlledResources").Strings(),
				least:      readResources(f.Get("minAllowed")), most: readResources(f.Get("maxAllowed")),
			}
		}
		all[targetOf(o)] = a
	}
	return all
}

func targetOf(o *krm.Object) autoscalerTarget {
	ref := o.Get("spec", "targetRef")
	return autoscalerTarget{ref.Get("kind").Text(), o.Namespace(), ref.Get("name").Text()}
}

// of returns a workload's autoscaler. Without one it returns the zero value, which changes nothing.
func (all autoscalers) of(workload *krm.Object) autoscaler {
	return all[autoscalerTarget{workload.Type().Kind, workload.Namespace(), workload.Name()}]
}

// requests returns the CPU and memory that admission would give a container in place of its own requests.
func (a autoscaler) requests(container krm.Field) corev1.ResourceList {
	if a.policies == nil {
		return nil
	}
	name := container.Get("name").Text()
	policy, named := a.policies[name]
	if !named {
		policy = a.policies["*"]
	}
	limits := readResources(container.Get("resources", "limits"))
	own := overlay(limits, readResources(container.Get("resources", "requests")))
	changed := corev1.ResourceList{}
	for _, r := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		if policy.off || len(policy.controlled) > 0 && !slices.Contains(policy.controlled, string(r)) {
			continue
		}
		amount := overlay(own, a.recommended[name])[r]
		if least := policy.least[r]; amount.Cmp(least) < 0 {
			amount = least
		}
		if most, has := policy.most[r]; has && amount.Cmp(most) > 0 {
			amount = most
		}
		if limit, has := limits[r]; has && policy.requestsOnly && amount.Cmp(limit) > 0 {
			amount = limit
		}
		if !sameAmount(amount, own[r]) {
			changed[r] = amount
		}
	}
	return changed
}

// admit gives a pod that was read from a spec the requests that admission would.
func (a autoscaler) admit(pod *corev1.Pod, spec krm.Field) {
	for i, container := range spec.Get("containers").Items() {
		resources := &pod.Spec.Containers[i].Resources
		resources.Requests = overlay(resources.Requests, a.requests(container))
	}
}

// rewrite does the same to a container that is written out. A limit that the request would pass is raised to it.
func (a autoscaler) rewrite(container krm.Field) {
	changed := a.requests(container)
	limits := readResources(container.Get("resources", "limits"))
	for _, name := range offered(changed) {
		amount := changed[name]
		container.Get("resources", "requests", string(name)).Set(krm.Str(amount.String()))
		if limit, has := limits[name]; has && limit.Cmp(amount) < 0 {
			container.Get("resources", "limits", string(name)).Set(krm.Str(amount.String()))
		}
	}
}

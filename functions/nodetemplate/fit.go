package nodetemplate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

type quantity = resource.Quantity

func sameAmount(a, b quantity) bool { return a.Cmp(b) == 0 }

// requests returns what a pod takes of a node, its slot included.
func requests(pod *corev1.Pod) corev1.ResourceList {
	asked := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{
		UseStatusResources: true, InPlacePodLevelResourcesVerticalScalingEnabled: true,
	})
	asked[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return asked
}

// room is a node with some pods on it.
type room struct {
	node  *corev1.Node
	free  corev1.ResourceList // below zero where the node is overcommitted
	ports []corev1.ContainerPort
}

func newRoom(node *corev1.Node, pods []*corev1.Pod) room {
	r := room{node: node, free: corev1.ResourceList{}}
	for _, name := range offered(node.Status.Allocatable) {
		r.free[name] = node.Status.Allocatable[name].DeepCopy()
	}
	for _, pod := range pods {
		for name, asked := range requests(pod) {
			if !asked.IsZero() && !r.unstated(name) {
				left := r.free[name]
				left.Sub(asked)
				r.free[name] = left
			}
		}
		r.ports = append(r.ports, hostPorts(pod)...)
	}
	return r
}

// unstated is true of a resource that every real node has, and a Node written by hand left out.
func (r room) unstated(name corev1.ResourceName) bool {
	_, stated := r.node.Status.Allocatable[name]
	return !stated && (name == corev1.ResourcePods || name == corev1.ResourceEphemeralStorage)
}

// String gives what is free, as in cpu=3700m,memory=15Gi,pods=107.
func (r room) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(r.free)) {
		parts = append(parts, string(name)+"="+amountText(name, r.free[name]))
	}
	return strings.Join(parts, ",")
}

func hostPorts(pod *corev1.Pod) []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	for _, c := range pod.Spec.InitContainers {
		if c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways {
			ports = append(ports, c.Ports...)
		}
	}
	for _, c := range pod.Spec.Containers {
		ports = append(ports, c.Ports...)
	}
	return ports
}

// An obstacle says why a pod cannot run on a node. The zero value means that it can.
type obstacle struct {
	reason  string
	isTaint bool
}

func (o obstacle) exists() bool { return o.reason != "" }

// placementObstacle says why a pod may not run on a node, however empty that is.
func placementObstacle(pod *corev1.Pod, node *corev1.Node) obstacle {
	if name := pod.Spec.NodeName; name != "" && name != node.Name {
		return obstacle{reason: "nodeName asks for " + name}
	}
	// readAffinity has reported any selector that does not parse.
	if matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node); !matches {
		for _, key := range slices.Sorted(maps.Keys(pod.Spec.NodeSelector)) {
			if value, has := node.Labels[key]; !has || value != pod.Spec.NodeSelector[key] {
				return obstacle{reason: fmt.Sprintf("nodeSelector %s=%s does not match", key, pod.Spec.NodeSelector[key])}
			}
		}
		return obstacle{reason: "the required node affinity on " + strings.Join(affinityKeys(pod), ", ") + " does not match"}
	}
	repels := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	if taint, found := schedulinghelper.FindMatchingUntoleratedTaint(klog.Logger{}, node.Spec.Taints, pod.Spec.Tolerations, repels, true); found {
		return obstacle{reason: "the taint " + taint.ToString() + " is not tolerated", isTaint: true}
	}
	return obstacle{}
}

func affinityKeys(pod *corev1.Pod) []string {
	var keys []string
	for _, term := range pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		for _, requirement := range slices.Concat(term.MatchExpressions, term.MatchFields) {
			keys = append(keys, requirement.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// obstacle says why a pod with the given requests does not fit.
func (r room) obstacle(pod *corev1.Pod, asked corev1.ResourceList) obstacle {
	if found := placementObstacle(pod, r.node); found.exists() {
		return found
	}
	cordon := &corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	if r.node.Spec.Unschedulable && !schedulinghelper.TolerationsTolerateTaint(klog.Logger{}, pod.Spec.Tolerations, cordon, true) {
		return obstacle{reason: "the template is unschedulable (see scaleFromUnschedulable)"}
	}
	var short []string
	for name, amount := range asked {
		if left := r.free[name]; !amount.IsZero() && amount.Cmp(left) > 0 && !r.unstated(name) {
			short = append(short, fmt.Sprintf("it needs %s %s, with %s free", amountText(name, amount), name, amountText(name, left)))
		}
	}
	slices.Sort(short)
	if len(short) > 0 {
		return obstacle{reason: strings.Join(short, ", and ")}
	}
	everywhere := func(address string) bool { return address == "" || address == "0.0.0.0" }
	for _, want := range hostPorts(pod) {
		for _, held := range r.ports {
			if want.HostPort == held.HostPort && want.Protocol == held.Protocol && (want.HostIP == held.HostIP || everywhere(want.HostIP) || everywhere(held.HostIP)) {
				return obstacle{reason: fmt.Sprintf("host port %d/%s is taken", want.HostPort, want.Protocol)}
			}
		}
	}
	return obstacle{}
}

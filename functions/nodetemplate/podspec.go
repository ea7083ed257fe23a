package nodetemplate

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// runtimeClass is what admission adds to a pod of that class.
type runtimeClass struct {
	overhead     corev1.ResourceList
	nodeSelector map[string]string
	tolerations  []corev1.Toleration
}

func readRuntimeClass(o *krm.Object) *runtimeClass {
	return &runtimeClass{
		overhead:     readResources(o.Get("overhead", "podFixed")),
		nodeSelector: o.Get("scheduling", "nodeSelector").StringMap(),
		tolerations:  readTolerations(o.Get("scheduling", "tolerations")),
	}
}

// readPod reads what scheduling looks at, as it stands once a server has defaulted and admitted the pod.
func readPod(spec krm.Field, classes map[string]*runtimeClass) *corev1.Pod {
	hostNetwork := spec.Get("hostNetwork").Bool()
	pod := &corev1.Pod{Spec: corev1.PodSpec{
		NodeName:          spec.Get("nodeName").Text(),
		NodeSelector:      spec.Get("nodeSelector").StringMap(),
		Affinity:          readAffinity(spec.Get("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution")),
		Tolerations:       readTolerations(spec.Get("tolerations")),
		HostNetwork:       hostNetwork,
		PriorityClassName: spec.Get("priorityClassName").Text(),
		Overhead:          readResources(spec.Get("overhead")),
		InitContainers:    readContainers(spec.Get("initContainers"), hostNetwork),
		Containers:        readContainers(spec.Get("containers"), hostNetwork),
	}}
	if policy := spec.Get("preemptionPolicy").Text(); policy != "" {
		pod.Spec.PreemptionPolicy = new(corev1.PreemptionPolicy(policy))
	}
	if whole := spec.Get("resources"); whole.Exists() {
		// A limit on the whole pod stands in for a request only where its containers make none.
		limits, asked := readResources(whole.Get("limits")), resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{})
		maps.DeleteFunc(limits, func(name corev1.ResourceName, _ quantity) bool {
			_, has := asked[name]
			return has && !isHugePages(name)
		})
		pod.Spec.Resources = &corev1.ResourceRequirements{Requests: overlay(limits, readResources(whole.Get("requests")))}
	}
	if class := classes[spec.Get("runtimeClassName").Text()]; class != nil {
		pod.Spec.Overhead = overlay(class.overhead, pod.Spec.Overhead)
		pod.Spec.NodeSelector = overlay(class.nodeSelector, pod.Spec.NodeSelector)
		pod.Spec.Tolerations = append(pod.Spec.Tolerations, class.tolerations...)
	}
	return pod
}

// readTemplate is readPod for a workload's template. It also counts a container that a kind describes outside its pod's spec.
func readTemplate(template workload.Pod, classes map[string]*runtimeClass) *corev1.Pod {
	pod := readPod(template.Spec, classes)
	for _, c := range template.Containers()[len(pod.Spec.InitContainers)+len(pod.Spec.Containers):] {
		asked := overlay(readAmounts(c.Amounts("limits")), readAmounts(c.Amounts("requests")))
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Resources: corev1.ResourceRequirements{Requests: asked}})
	}
	return pod
}

// overlay returns the entries of both maps, with those of the second winning.
func overlay[M ~map[K]V, K comparable, V any](under, over M) M {
	if len(under) == 0 {
		return over
	}
	both := maps.Clone(under)
	maps.Copy(both, over)
	return both
}

func readContainers(list krm.Field, hostNetwork bool) []corev1.Container {
	containers := make([]corev1.Container, len(list.Items()))
	for i, f := range list.Items() {
		c := &containers[i]
		c.Name = f.Get("name").Text()
		c.Resources.Requests = overlay(readResources(f.Get("resources", "limits")), readResources(f.Get("resources", "requests")))
		if policy := f.Get("restartPolicy").Text(); policy != "" {
			c.RestartPolicy = new(corev1.ContainerRestartPolicy(policy))
		}
		for _, port := range f.Get("ports").Items() {
			number := port.Get("hostPort").Int()
			if number == 0 && hostNetwork {
				number = port.Get("containerPort").Int()
			}
			if number > 0 {
				c.Ports = append(c.Ports, corev1.ContainerPort{
					HostPort: int32(number), HostIP: port.Get("hostIP").Text(), Protocol: cmp.Or(corev1.Protocol(port.Get("protocol").Text()), corev1.ProtocolTCP),
				})
			}
		}
	}
	return containers
}

func readTolerations(list krm.Field) []corev1.Toleration {
	var tolerations []corev1.Toleration
	for _, f := range list.Items() {
		tolerations = append(tolerations, corev1.Toleration{
			Key: f.Get("key").Text(), Operator: corev1.TolerationOperator(f.Get("operator").Text()),
			Value: f.Get("value").Text(), Effect: corev1.TaintEffect(f.Get("effect").Text()),
		})
	}
	return tolerations
}

func readAffinity(required krm.Field) *corev1.Affinity {
	if !required.Exists() {
		return nil
	}
	requirements := func(list krm.Field) (read []corev1.NodeSelectorRequirement) {
		for _, f := range list.Items() {
			read = append(read, corev1.NodeSelectorRequirement{
				Key: f.Get("key").Text(), Operator: corev1.NodeSelectorOperator(f.Get("operator").Text()), Values: f.Get("values").Strings(),
			})
		}
		return read
	}
	selector := &corev1.NodeSelector{}
	for _, term := range required.Get("nodeSelectorTerms").Items() {
		selector.NodeSelectorTerms = append(selector.NodeSelectorTerms, corev1.NodeSelectorTerm{
			MatchExpressions: requirements(term.Get("matchExpressions")), MatchFields: requirements(term.Get("matchFields")),
		})
	}
	if _, err := nodeaffinity.NewNodeSelector(selector); err != nil {
		required.Failf("is not a valid selector: %v; correct it", err)
	}
	return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: selector}}
}

// readResize adds what a running pod's status says of its resources.
func readResize(pod *corev1.Pod, status krm.Field) {
	applied := func(f krm.Field) *corev1.ResourceRequirements {
		if !f.Get("resources").Exists() {
			return nil
		}
		return &corev1.ResourceRequirements{Requests: readResources(f.Get("resources", "requests"))}
	}
	pod.Status.Resources, pod.Status.AllocatedResources = applied(status), readResources(status.Get("allocatedResources"))
	for _, f := range slices.Concat(status.Get("containerStatuses").Items(), status.Get("initContainerStatuses").Items()) {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
			Name: f.Get("name").Text(), Resources: applied(f), AllocatedResources: readResources(f.Get("allocatedResources")),
		})
	}
	for _, f := range status.Get("conditions").Items() {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{
			Type: corev1.PodConditionType(f.Get("type").Text()), Reason: f.Get("reason").Text(),
		})
	}
}

// daemonTolerations are what the DaemonSet controller adds to each of its pods.
var daemonTolerations = [...]struct {
	key         string
	effect      corev1.TaintEffect
	hostNetwork bool // only with it
}{
	{key: corev1.TaintNodeNotReady, effect: corev1.TaintEffectNoExecute},
	{key: corev1.TaintNodeUnreachable, effect: corev1.TaintEffectNoExecute},
	{key: corev1.TaintNodeDiskPressure, effect: corev1.TaintEffectNoSchedule},
	{key: corev1.TaintNodeMemoryPressure, effect: corev1.TaintEffectNoSchedule},
	{key: corev1.TaintNodePIDPressure, effect: corev1.TaintEffectNoSchedule},
	{key: corev1.TaintNodeUnschedulable, effect: corev1.TaintEffectNoSchedule},
	{key: corev1.TaintNodeNetworkUnavailable, effect: corev1.TaintEffectNoSchedule, hostNetwork: true},
}

func readDaemonPod(set *krm.Object, classes map[string]*runtimeClass) *corev1.Pod {
	pod := readPod(set.Get("spec", "template", "spec"), classes)
	for _, t := range daemonTolerations {
		toleration := corev1.Toleration{Key: t.key, Operator: corev1.TolerationOpExists, Effect: t.effect}
		if (!t.hostNetwork || pod.Spec.HostNetwork) && !slices.Contains(pod.Spec.Tolerations, toleration) {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, toleration)
		}
	}
	return pod
}

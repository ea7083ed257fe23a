package nodetemplate

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

const (
	daemonPodKey = "cluster-autoscaler.kubernetes.io/daemonset-pod"
	nameField    = "metadata.name"
)

func podType() krm.Type { return krm.Type{APIVersion: "v1", Kind: "Pod"} }

// isOver reports whether a pod has ended or is about to.
func isOver(pod *krm.Object) bool {
	phase := corev1.PodPhase(pod.Get("status", "phase").Text())
	return pod.Get("metadata", "deletionTimestamp").Exists() || phase == corev1.PodSucceeded || phase == corev1.PodFailed
}

func isMirror(pod *krm.Object) bool {
	_, has := pod.Get("metadata", "annotations").StringMap()[corev1.MirrorPodAnnotationKey]
	return has
}

// daemonSetOf returns the name of a pod's DaemonSet, or "".
func daemonSetOf(pod *krm.Object) string {
	if owner := controller(pod); owner.Get("kind").Text() == "DaemonSet" {
		return owner.Get("name").Text()
	}
	return ""
}

// comesWithNode reports whether the next node will have a pod like this one.
func comesWithNode(pod *krm.Object) bool {
	return !isOver(pod) && (isMirror(pod) || daemonSetOf(pod) != "" || pod.Annotation(daemonPodKey) == "true")
}

func (s *sanitizer) pod(old *krm.Object) *krm.Object {
	annotations := s.identity.neutralAnnotations(old)
	if isMirror(old) {
		annotations[corev1.MirrorPodAnnotationKey] = "true" // in place of a hash of the machine's own file
	}
	name := s.rename("Pod/"+old.Namespace(), stableName(old), false)
	pod := s.object(podType(), old.Namespace(), name, s.neutralLabels(old.Get("metadata", "labels")), annotations)
	if owner := controller(old); owner.Get("kind").Text() == "Node" {
		setOwner(pod, "v1", "Node", s.naming.node())
	} else if owner.Exists() {
		setOwner(pod, owner.Get("apiVersion").Text(), owner.Get("kind").Text(), s.identity.replaceIn(owner.Get("name").Text(), s.naming.node(), false))
	}
	s.fillSpec(pod, old.Get("spec"))

	// While a pod is being resized, its status may ask for more than its spec.
	read := readPod(old.Get("spec"), s.runtimeClasses)
	before := requests(read)
	readResize(read, old.Get("status"))
	if !maps.EqualFunc(before, requests(read), sameAmount) {
		pod.Get("status").Set(resizeStatus(old.Get("status")))
	}
	return pod
}

// fillSpec gives a pod the fields that decide where it can run and what it takes there. Commands, environment and volumes
// decide neither, and hold addresses and secrets.
func (s *sanitizer) fillSpec(pod *krm.Object, old krm.Field) {
	spec := pod.Get("spec")
	spec.Set(krm.Map().With("nodeName", krm.Str(s.naming.node())).
		With("initContainers", krm.SeqOf(old.Get("initContainers").Items(), s.container).OrAbsent()).
		With("containers", krm.SeqOf(old.Get("containers").Items(), s.container)))
	spec = pod.Get("spec")
	spec.Merge(pick(old, "resources", "overhead", "runtimeClassName", "resourceClaims", "hostNetwork", "os", "priorityClassName", "priority",
		"preemptionPolicy", "schedulerName", "nodeSelector", "affinity", "topologySpreadConstraints", "tolerations"))
	for _, key := range []string{"nodeSelector", "affinity", "topologySpreadConstraints", "tolerations"} {
		s.renameValues(key, spec.Get(key))
	}
}

func (s *sanitizer) container(old krm.Field) krm.Value {
	image := old.Get("image").Text()
	if registry, path, ok := strings.Cut(image, "/"); ok && strings.ContainsAny(registry, ".:") && s.identity.mentionedIn(registry) {
		image = "localhost/" + path
	}
	var ports []krm.Value
	for _, port := range old.Get("ports").Items() {
		kept := pick(port, "name", "containerPort", "hostPort", "protocol")
		if address, err := netip.ParseAddr(port.Get("hostIP").Text()); err == nil && address.IsLoopback() {
			kept.With("hostIP", krm.Str(address.String()))
		}
		ports = append(ports, kept)
	}
	return pickTexts(old, "name", "restartPolicy").With("image", krm.OptStr(image)).
		With("resources", old.Get("resources").Copy().OrAbsent()).With("ports", krm.Seq(ports...).OrAbsent())
}

// renameValues points the selectors and tolerations below a field at the new node. A real DaemonSet pod's affinity names the old one.
func (s *sanitizer) renameValues(key string, f krm.Field) {
	switch {
	case f.IsList():
		for _, item := range f.Items() {
			s.renameValues(key, item)
		}
	case f.IsMap():
		for name, value := range f.Entries() {
			if name == "value" || name == "values" {
				s.renameValues(f.Get("key").Text(), value)
			} else if name != "key" && name != "topologyKey" {
				s.renameValues(name, value)
			}
		}
	case f.IsString():
		f.Set(krm.Str(s.value(key, f.Text())))
	}
}

func resizeStatus(status krm.Field) krm.Value {
	kept := pick(status, "resources", "allocatedResources")
	for _, key := range []string{"initContainerStatuses", "containerStatuses"} {
		kept.With(key, krm.SeqOf(status.Get(key).Items(), func(c krm.Field) krm.Value { return pick(c, "name", "resources", "allocatedResources") }).OrAbsent())
	}
	pending := slices.DeleteFunc(status.Get("conditions").Items(), func(c krm.Field) bool { return c.Get("type").Text() != string(corev1.PodResizePending) })
	return kept.With("conditions", krm.SeqOf(pending, func(c krm.Field) krm.Value { return pickTexts(c, "type", "status", "reason") }).OrAbsent())
}

// missingDaemonPods makes pods for the DaemonSets that should run on the new node and have none there.
func (s *sanitizer) missingDaemonPods(node *machine, running []*krm.Object) []*krm.Object {
	type id struct{ namespace, name string }
	present := map[id]bool{}
	for _, pod := range running {
		// A manifest may leave its namespace to whoever deploys it.
		present[id{pod.Namespace(), daemonSetOf(pod)}], present[id{"", daemonSetOf(pod)}] = true, true
	}
	var made []*krm.Object
	var uncounted []string
	for _, set := range s.daemonSets {
		own := id{set.Namespace(), set.Name()}
		if present[own] || set.Get("metadata", "deletionTimestamp").Exists() {
			continue
		}
		pod := readDaemonPod(set, s.runtimeClasses)
		if placementObstacle(pod, &node.Node).exists() {
			continue
		}
		preempts := pod.Spec.PreemptionPolicy == nil || *pod.Spec.PreemptionPolicy == corev1.PreemptLowerPriority
		if s.origin == ownTemplate || s.ForceDaemonSets || pod.Spec.PriorityClassName == "system-node-critical" && preempts {
			made = append(made, s.daemonPod(set, pod))
		} else {
			uncounted = append(uncounted, strings.TrimPrefix(own.namespace+"/"+own.name, "/"))
		}
	}
	if len(uncounted) > 0 {
		s.notef("group %s: these DaemonSets match it but have no pod on its example, and are not counted: %s; set forceDaemonSets=true to count them",
			s.group.name, diag.Some(uncounted, ", "))
	}
	return made
}

// daemonPod writes a DaemonSet's pod as defaulting and admission would leave it.
func (s *sanitizer) daemonPod(set *krm.Object, read *corev1.Pod) *krm.Object {
	template := set.Get("spec", "template")
	name := s.rename("Pod/"+set.Namespace(), set.Name()+"-pod", false)
	pod := s.object(podType(), set.Namespace(), name, s.neutralLabels(template.Get("metadata", "labels")), nil)
	setOwner(pod, "apps/v1", "DaemonSet", set.Name())
	s.fillSpec(pod, template.Get("spec"))

	spec := pod.Get("spec")
	for _, c := range slices.Concat(spec.Get("initContainers").Items(), spec.Get("containers").Items()) {
		for resource, limit := range c.Get("resources", "limits").Entries() {
			if request := c.Get("resources", "requests", resource); !request.Exists() {
				request.Set(limit.Copy())
			}
		}
	}
	for _, c := range spec.Get("containers").Items() {
		s.autoscalers.of(set).rewrite(c)
	}
	for _, resource := range offered(read.Spec.Overhead) {
		spec.Get("overhead", string(resource)).Set(krm.Str(amountText(resource, read.Spec.Overhead[resource])))
	}
	for _, t := range read.Spec.Tolerations[spec.Get("tolerations").Len():] {
		spec.Get("tolerations").Append(krm.Map().With("key", krm.OptStr(t.Key)).With("operator", krm.Str(string(cmp.Or(t.Operator, corev1.TolerationOpEqual)))).
			With("value", krm.OptStr(t.Value)).With("effect", krm.OptStr(string(t.Effect))))
	}
	if claims := template.Get("spec", "resourceClaims"); claims.Len() > 0 {
		s.Warn(claims.Errorf("are not allocated on the template of group %s, which so shows too many free devices; dump a node where this DaemonSet runs",
			s.group.name))
	}
	return pod
}

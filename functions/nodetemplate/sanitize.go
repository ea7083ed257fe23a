package nodetemplate

import (
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

const (
	markerLabel = "cluster-autoscaler.kubernetes.io/template-node"

	// partOfKey marks what this function wrote, with the name of the Node that it belongs to.
	partOfKey = layout.NodeTemplateKey
	groupKey  = "specialize.krm/node-group"
	copyOfKey = "specialize.krm/copy-of"
	freeKey   = "specialize.krm/free"
	// provisionalKey marks a template of a bad node, which is no better than the next dump's bad node.
	provisionalKey = "specialize.krm/provisional"
)

// origin is one of the three ways to a new node.
type origin int

const (
	realNode    origin = iota
	ownTemplate        // as realNode, but every matching DaemonSet is added, and the deprecated labels are filled in
	freshCopy          // nothing is filtered or added
)

// deprecatedLabels are filled in from the stable ones, never the reverse.
var deprecatedLabels = [...]struct{ stable, deprecated string }{
	{corev1.LabelInstanceTypeStable, corev1.LabelInstanceType},
	{corev1.LabelTopologyRegion, corev1.LabelFailureDomainBetaRegion},
	{corev1.LabelTopologyZone, corev1.LabelFailureDomainBetaZone},
}

// sanitizer makes one new node out of an old one. It copies only fields that it knows to name no machine.
type sanitizer struct {
	*job
	origin origin
	group  *group
	naming naming
	old    *nodeInfo

	source    *machine
	identity  identity
	newLabels map[string]string
	taken     names
	pools     map[pool]string   // each local pool's new name
	serials   map[string]string // each serial number's stand-in
}

// sanitize returns the new node with what comes with it.
func (j *job) sanitize(from origin, g *group, old *nodeInfo, n naming) (*nodeInfo, error) {
	s := &sanitizer{
		job: j, origin: from, group: g, naming: n, old: old, source: readMachine(old.node), identity: readIdentity(old.node, g.perMachine),
		taken: names{}, pools: map[pool]string{}, serials: map[string]string{},
	}
	fresh := &nodeInfo{node: s.node(), claims: map[*krm.Object][]*krm.Object{}}
	var errs []error
	for _, csiNode := range old.csiNodes {
		fresh.csiNodes = append(fresh.csiNodes, s.csiNode(csiNode))
	}
	for _, slice := range old.slices {
		made, err := s.slice(slice)
		fresh.slices, errs = append(fresh.slices, made), append(errs, err)
	}
	// Pods are filtered before their claims are looked at, so a claim of a pod that goes cannot fail the template.
	kept := slices.DeleteFunc(slices.Clone(old.pods), func(pod *krm.Object) bool { return from != freshCopy && !comesWithNode(pod) })
	for _, pod := range kept {
		made := s.pod(pod)
		claims, err := s.podClaims(pod, made)
		fresh.pods, fresh.claims[made], errs = append(fresh.pods, made), claims, append(errs, err)
	}
	if from != freshCopy {
		fresh.pods = append(fresh.pods, s.missingDaemonPods(readMachine(fresh.node), kept)...)
	}
	return fresh, errors.Join(errs...)
}

func (s *sanitizer) node() *krm.Object {
	old, annotations := s.old.node, s.identity.neutralAnnotations(s.old.node)
	annotations[groupKey] = s.group.name
	taints, unschedulable := s.source.Spec.Taints, s.source.Spec.Unschedulable
	if s.origin == freshCopy {
		annotations[copyOfKey] = old.Name()
	} else {
		taints, unschedulable = s.lastingTaints(taints), unschedulable && !s.ScaleFromUnschedulable
	}
	s.newLabels = s.nodeLabels()
	node := s.object(krm.Type{APIVersion: "v1", Kind: "Node"}, "", s.naming.node(), s.newLabels, annotations)

	spec := krm.Map().With("taints", krm.SeqOf(taints, func(t corev1.Taint) krm.Value {
		return krm.Map().With("key", krm.Str(t.Key)).With("value", krm.OptStr(s.value(t.Key, t.Value))).With("effect", krm.Str(string(t.Effect)))
	}).OrAbsent())
	if unschedulable {
		spec.With("unschedulable", krm.Bool(true))
	}
	node.Get("spec").Set(spec.OrAbsent())

	status := old.Get("status")
	node.Get("status").Set(pick(status, "capacity", "allocatable").
		With("conditions", krm.SeqOf(status.Get("conditions").Items(), func(c krm.Field) krm.Value { return pickTexts(c, "type", "status") }).OrAbsent()).
		With("nodeInfo", pick(status.Get("nodeInfo"), "architecture", "operatingSystem", "osImage", "kernelVersion", "containerRuntimeVersion",
			"kubeletVersion", "kubeProxyVersion", "swap").OrAbsent()).OrAbsent())
	node.Get("status").Merge(pick(status, "runtimeHandlers", "features", "declaredFeatures").OrAbsent())
	return node
}

func (s *sanitizer) nodeLabels() map[string]string {
	labels, perMachine := map[string]string{}, s.group.perMachine
	var dropped []string
	for key, value := range s.source.Labels {
		if s.identity.isName(value) && (perMachine[key] || s.origin == freshCopy && key != s.group.label) {
			labels[key] = s.naming.node() // as storage drivers label a node for its local volumes
		} else if !perMachine[key] {
			labels[key] = value
		}
		if perMachine[key] && key != corev1.LabelHostname && (s.origin != freshCopy || labels[key] == "") {
			dropped = append(dropped, key)
		}
	}
	slices.Sort(dropped)
	if len(dropped) > 0 {
		s.notef("group %s: these labels are one machine's, so a new node lacks them or has its own name in them: %s", s.group.name, strings.Join(dropped, ", "))
	}
	for _, label := range deprecatedLabels {
		if value, has := labels[label.stable]; has && s.origin == ownTemplate {
			labels[label.deprecated] = value
		}
	}
	labels[corev1.LabelHostname], labels[markerLabel] = s.naming.node(), "true"
	return labels
}

// value returns what stands under a key for the new node, where the old one has the given value.
func (s *sanitizer) value(key, value string) string {
	switch kept, has := s.newLabels[key]; {
	case has && kept == value:
		return value
	case s.identity.mentionedUnder(key, value):
		return s.naming.node()
	case s.isReal(value) && (distinctive(value) || namesNode(key)):
		return "another-node"
	}
	return value
}

// rename gives something on the old node its name on the new one. Within a scope no two get the same.
func (s *sanitizer) rename(scope, name string, nodeFirst bool) string {
	if s.source.generated {
		name = strings.TrimSuffix(name, "-"+namingOf(s.source.Name).suffix)
	} else {
		name = s.identity.replaceIn(name, s.naming.stem, nodeFirst)
	}
	const room = 20 // for a number that makes it unique, and the suffix
	return s.taken.unique(scope, clip(name, content.DNS1123SubdomainMaxLength-room)) + "-" + s.naming.suffix
}

// stableName is an object's name less the random end that a server gave it, which would change with every dump.
func stableName(o *krm.Object) string {
	const random = 5
	if stem := o.Get("metadata", "generateName").Text(); len(stem) > 1 && len(o.Name()) > random && strings.HasPrefix(stem, o.Name()[:len(o.Name())-random]) {
		return clip(stem, len(stem))
	}
	return o.Name()
}

// object starts a part of the new node.
func (s *sanitizer) object(t krm.Type, namespace, name string, labels, annotations map[string]string) *krm.Object {
	o := krm.New(t, name).SetNamespace(namespace)
	o.Path = outputPath(s.naming.node())
	marks := map[string]string{krm.LocalConfig: "true", partOfKey: s.naming.node()}
	maps.Copy(marks, annotations)
	o.Get("metadata", "labels").Set(krm.StrMap(labels).OrAbsent())
	o.Get("metadata", "annotations").Set(krm.StrMap(marks))
	return o
}

func outputPath(name string) string { return "node-templates/" + krm.FileName(name) + ".yaml" }

// neutralLabels returns the labels of something on the node, less those that change with each rollout.
func (s *sanitizer) neutralLabels(f krm.Field) map[string]string {
	labels := f.StringMap()
	delete(labels, "controller-revision-hash")
	delete(labels, "pod-template-generation")
	for key, value := range labels {
		labels[key] = s.value(key, value)
	}
	return labels
}

// setOwner gives an object one owner. A template has no UIDs, so the reference has none.
func setOwner(o *krm.Object, apiVersion, kind, name string) {
	o.Get("metadata", "ownerReferences").Set(krm.Seq(krm.Map().With("apiVersion", krm.OptStr(apiVersion)).With("kind", krm.Str(kind)).
		With("name", krm.Str(name)).With("controller", krm.Bool(true))))
}

// pick copies those of a map's keys that hold something.
func pick(f krm.Field, keys ...string) krm.Value {
	picked := krm.Map()
	for _, key := range keys {
		picked.With(key, f.Get(key).Copy().OrAbsent())
	}
	return picked
}

// pickTexts is pick for keys that must hold strings.
func pickTexts(f krm.Field, keys ...string) krm.Value {
	picked := krm.Map()
	for _, key := range keys {
		picked.With(key, krm.OptStr(f.Get(key).Text()))
	}
	return picked
}

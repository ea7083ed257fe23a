package nodetemplate

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// inventory is a package's objects, sorted by the part that they play. Most of a dump's pods are never parsed.
type inventory struct {
	machines       []*machine // by name
	byName         map[string]*machine
	pods           map[string][]*krm.Object // by node; those on none are under ""
	slices         map[string][]*krm.Object // likewise
	csiNodes       map[string][]*krm.Object
	claims         []*krm.Object
	daemonSets     []*krm.Object
	workloads      []*krm.Object
	runtimeClasses map[string]*runtimeClass
	autoscalers    autoscalers
	scalables      []*krm.Object // Cluster API's node groups
	tagSets        []*krm.Object
	// generated is the earlier output, each object with the name of the Node that it belongs to.
	generated map[*krm.Object]string
}

func takeInventory(objects []*krm.Object, kinds workload.Table) (*inventory, error) {
	inv := &inventory{
		byName: map[string]*machine{}, pods: map[string][]*krm.Object{}, slices: map[string][]*krm.Object{},
		csiNodes: map[string][]*krm.Object{}, runtimeClasses: map[string]*runtimeClass{}, generated: map[*krm.Object]string{},
	}
	var nodes, classes, scalers []*krm.Object
	for _, o := range objects {
		switch t := o.Type(); kindOf(t) {
		case "/Node":
			nodes = append(nodes, o)
		case "/Pod":
			inv.pods[o.NodeName()] = append(inv.pods[o.NodeName()], o)
		case "resource.k8s.io/ResourceSlice":
			inv.slices[o.NodeName()] = append(inv.slices[o.NodeName()], o)
		case "resource.k8s.io/ResourceClaim":
			inv.claims = append(inv.claims, o)
		case "storage.k8s.io/CSINode":
			inv.csiNodes[o.Name()] = append(inv.csiNodes[o.Name()], o)
		case "node.k8s.io/RuntimeClass":
			classes = append(classes, o)
		case "autoscaling.k8s.io/VerticalPodAutoscaler":
			scalers = append(scalers, o)
		case "apps/DaemonSet", "extensions/DaemonSet":
			inv.daemonSets = append(inv.daemonSets, o)
		case "cluster.x-k8s.io/MachineDeployment", "cluster.x-k8s.io/MachineSet", "cluster.x-k8s.io/MachinePool":
			if t.Kind != "MachineSet" || !controller(o).Exists() {
				inv.scalables = append(inv.scalables, o)
			}
		case kindOf(layout.NodeGroupTagsType()):
			inv.tagSets = append(inv.tagSets, o)
		default:
			if kinds.Find(t) != nil && t.Kind != "PodTemplate" {
				inv.workloads = append(inv.workloads, o)
			}
		}
	}
	slices.SortStableFunc(inv.scalables, byID)
	for _, o := range preferManifests(classes) {
		inv.runtimeClasses[o.Name()] = readRuntimeClass(o)
	}
	inv.autoscalers = readAutoscalers(scalers)
	inv.daemonSets = preferManifests(inv.daemonSets)

	nodes, err := distinct(nodes)
	if err != nil {
		return nil, err
	}
	inv.machines = make([]*machine, len(nodes))
	err = parallel.Each(len(nodes), func(i int) error {
		inv.machines[i] = readMachine(nodes[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, m := range inv.machines {
		inv.byName[m.Name] = m
	}
	return inv, nil
}

func kindOf(t krm.Type) string { return t.Group() + "/" + t.Kind }

func byID(a, b *krm.Object) int {
	x, y := a.ID(), b.ID()
	return cmp.Or(cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Kind, y.Kind))
}

// distinct sorts objects, and drops the repeats that overlapping dumps bring.
func distinct(objects []*krm.Object) ([]*krm.Object, error) {
	var kept []*krm.Object
	var errs []error
	for _, o := range slices.SortedStableFunc(slices.Values(objects), byID) {
		if len(kept) == 0 || byID(kept[len(kept)-1], o) != 0 {
			kept = append(kept, o)
		} else if !o.Root().Equal(kept[len(kept)-1].Root().Copy()) {
			errs = append(errs, o.Errorf("is there twice, with different content; keep one dump of one cluster in a package"))
		}
	}
	return kept, errors.Join(errs...)
}

// preferManifests keeps one object of each name. The package's own wins over the cluster's, which it is about to replace.
func preferManifests(objects []*krm.Object) []*krm.Object {
	slices.SortStableFunc(objects, func(a, b *krm.Object) int {
		if order := byID(a, b); order != 0 {
			return order
		}
		return cmp.Or(compareBools(readBack(a), readBack(b)), bytes.Compare(a.Root().JSON(), b.Root().JSON()))
	})
	return slices.CompactFunc(objects, func(a, b *krm.Object) bool { return byID(a, b) == 0 })
}

// compareBools puts false first.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// readBack reports whether an object comes from an API server.
func readBack(o *krm.Object) bool {
	return o.Get("metadata", "uid").Exists() || o.Get("metadata", "resourceVersion").Exists()
}

// controller returns the reference to an object's controller, which need not exist.
func controller(o *krm.Object) krm.Field {
	for _, owner := range o.Get("metadata", "ownerReferences").Items() {
		if owner.Get("controller").Bool() {
			return owner
		}
	}
	return o.Get("metadata", "no controller")
}

// ownerOfKind returns the name of an object's first owner of a kind, or "".
func ownerOfKind(o *krm.Object, kind string) string {
	for _, owner := range o.Get("metadata", "ownerReferences").Items() {
		if owner.Get("kind").Text() == kind {
			return owner.Get("name").Text()
		}
	}
	return ""
}

// nodeInfo is a Node with what comes with it.
type nodeInfo struct {
	node     *krm.Object
	pods     []*krm.Object
	slices   []*krm.Object
	csiNodes []*krm.Object                 // at most one
	claims   map[*krm.Object][]*krm.Object // by the pod that owns them
}

func (n *nodeInfo) objects() []*krm.Object {
	objects := slices.Concat([]*krm.Object{n.node}, n.csiNodes, n.slices)
	for _, pod := range n.pods {
		objects = append(append(objects, pod), n.claims[pod]...)
	}
	return objects
}

// gather gives each group's source its pods, slices, claims and CSINode, and finds the earlier output.
func (inv *inventory) gather(groups []*group) error {
	type podID struct{ namespace, name string }
	claims := map[podID][]*krm.Object{}
	var errs []error
	for _, claim := range inv.claims {
		owner := podID{claim.Namespace(), ownerOfKind(claim, "Pod")}
		claims[owner] = append(claims[owner], claim)
		inv.noteGenerated(claim)
	}
	for _, slice := range inv.slices[""] {
		if node := ownerOfKind(slice, "Node"); node != "" {
			inv.slices[node] = append(inv.slices[node], slice)
		}
	}
	for _, byNode := range []map[string][]*krm.Object{inv.pods, inv.slices, inv.csiNodes} {
		for node, objects := range byNode {
			if m := inv.byName[node]; m != nil && m.generated || m == nil && strings.HasPrefix(node, namePrefix) {
				for _, o := range objects {
					inv.noteGenerated(o)
				}
			}
		}
	}
	for _, m := range inv.machines {
		if m.generated {
			inv.noteGenerated(m.object)
		}
	}

	once := func(objects []*krm.Object) []*krm.Object {
		objects, err := distinct(objects)
		errs = append(errs, err)
		return objects
	}
	for _, g := range groups {
		name := g.source.Name
		g.info = &nodeInfo{
			node: g.source.object, pods: once(inv.pods[name]), slices: once(inv.slices[name]), csiNodes: once(inv.csiNodes[name]),
			claims: map[*krm.Object][]*krm.Object{},
		}
		for _, pod := range g.info.pods {
			g.info.claims[pod] = once(claims[podID{pod.Namespace(), pod.Name()}])
		}
	}
	return errors.Join(errs...)
}

func (inv *inventory) noteGenerated(o *krm.Object) {
	if node := o.Annotation(partOfKey); node != "" {
		inv.generated[o] = node
	}
}

// warnOfStrangers catches dumps of two clusters. Some objects on unknown nodes are normal, where the Nodes were filtered.
func (j *job) warnOfStrangers(kinds string, byNode map[string][]*krm.Object) {
	var unknown []string
	for node, objects := range byNode {
		if j.isReal(node) {
			return
		}
		if node != "" && j.byName[node] == nil && j.generated[objects[0]] == "" {
			unknown = append(unknown, node)
		}
	}
	slices.Sort(unknown)
	if len(unknown) > 0 {
		j.warnf("the %s are all on Nodes that the dump lacks (%s), so no template has them; dump them together with the Nodes", kinds, diag.Some(unknown, ", "))
	}
}

// removeDump removes the real nodes with what is on them, and whatever else of the kinds that are read came from a server.
func (j *job) removeDump() {
	for _, o := range j.pkg.Items() {
		var dumped bool
		switch kindOf(o.Type()) {
		case "/Node", "storage.k8s.io/CSINode":
			dumped = j.isReal(o.Name())
		case "/Pod", "resource.k8s.io/ResourceSlice", "resource.k8s.io/ResourceClaim", "apps/DaemonSet", "extensions/DaemonSet", "node.k8s.io/RuntimeClass",
			"autoscaling.k8s.io/VerticalPodAutoscaler":
			dumped = j.isReal(o.NodeName()) || readBack(o)
		}
		if dumped {
			o.Remove()
		}
	}
}

func (inv *inventory) isReal(node string) bool {
	m := inv.byName[node]
	return m != nil && !m.marked
}

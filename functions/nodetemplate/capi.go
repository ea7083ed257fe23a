package nodetemplate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

const (
	capacityPrefix = "capacity.cluster-autoscaler.kubernetes.io/"
	sizePrefix     = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-"
)

// annotateScalables writes each template onto the MachineDeployments, MachineSets and MachinePools of its group.
func (j *job) annotateScalables(templates []*template) error {
	used := map[*template]bool{}
	var errs []error
	for _, o := range j.scalables {
		matches := templatesOf(o, templates)
		switch {
		case len(matches) == 0:
			j.Warn(o.Errorf("matches no node group (%s), and is left as it is; name its group in the annotation %s", groupNames(templates), groupKey))
		case len(matches) > 1:
			errs = append(errs, o.Errorf("matches several node groups (%s); name one in the annotation %s, or set groupLabel", groupNames(matches), groupKey))
		default:
			errs = append(errs, j.annotate(o, matches[0]))
		}
		for _, t := range matches {
			used[t] = true
		}
	}
	if unused := slices.DeleteFunc(slices.Clone(templates), func(t *template) bool { return used[t] }); len(unused) > 0 {
		j.warnf("the package has no MachineDeployment for these groups, so their hints are not written: %s; add it, or name its group in the annotation %s",
			groupNames(unused), groupKey)
	}
	return errors.Join(errs...)
}

func groupNames(templates []*template) string {
	var names []string
	for _, t := range templates {
		names = append(names, t.group.name)
	}
	return diag.Some(names, ", ")
}

// templatesOf returns the templates that the first rule to match any ties to a MachineDeployment.
func templatesOf(o *krm.Object, templates []*template) []*template {
	rules := []func(*group) bool{
		func(g *group) bool { return g.name == o.Name() },
		func(g *group) bool { return g.name == o.Get("spec", "template", "metadata", "labels", g.label).Text() },
		func(g *group) bool { return g.name == o.Get("metadata", "labels", g.label).Text() },
		func(g *group) bool { return o.Get("spec", "clusterName").Text()+"-"+g.name == o.Name() },
		func(g *group) bool {
			owner := g.source.Annotations[capiOwnerKey]
			return owner == o.Name() || owner[:max(strings.LastIndexByte(owner, '-'), 0)] == o.Name() && o.Type().Kind == "MachineDeployment"
		},
	}
	if named := o.Annotation(groupKey); named != "" {
		rules = []func(*group) bool{func(g *group) bool { return g.name == named }}
	}
	cluster := o.Get("spec", "clusterName").Text()
	for _, rule := range rules {
		matches := slices.DeleteFunc(slices.Clone(templates), func(t *template) bool {
			its := t.group.source.Annotations["cluster.x-k8s.io/cluster-name"]
			return !rule(t.group) || its != "" && cluster != "" && its != cluster
		})
		if len(matches) > 0 {
			return matches
		}
	}
	return nil
}

func (j *job) annotate(o *krm.Object, t *template) error {
	allocatable := t.room.node.Status.Allocatable
	if allocatable.Cpu().IsZero() || allocatable.Memory().IsZero() {
		return t.group.source.object.Get("status", "allocatable").Errorf("lacks cpu or memory, and the autoscaler needs both; dump the Node with its status")
	}
	hints, unwritten := capiHints(t, j.hintLabels(t))
	if len(j.csiNodes) == 0 { // what the dump cannot tell stays as it was typed
		delete(hints, "csi-driver")
	}
	if len(j.slices) == 0 && hints["gpu-type"] == "" && o.Annotation(capacityPrefix+"dra-driver") != "" {
		delete(hints, "dra-driver")
		delete(hints, "gpu-count")
	}
	for _, key := range slices.Sorted(maps.Keys(hints)) {
		o.SetAnnotation(capacityPrefix+key, hints[key])
	}
	if len(unwritten) > 0 {
		j.Warn(o.Errorf("cannot tell the autoscaler of %s, for which Cluster API has no annotation; keep one node in the group, or pods that need them will not "+
			"scale it up", diag.Some(unwritten, ", ")))
	}
	if o.Annotation(sizePrefix+"min-size") == "" || o.Annotation(sizePrefix+"max-size") == "" {
		j.Warn(o.Errorf("is not autoscaled; add the annotations %smin-size and %smax-size", sizePrefix, sizePrefix))
	}
	return nil
}

// capiHints returns every annotation's value, which is empty for one that must not be there, and what none can express.
func capiHints(t *template, promised map[string]string) (hints map[string]string, unwritten []string) {
	node := t.room.node
	amount := func(name corev1.ResourceName) string {
		if amount := node.Status.Allocatable[name]; !amount.IsZero() {
			return amountText(name, amount)
		}
		return ""
	}
	hints = map[string]string{
		"cpu": amount(corev1.ResourceCPU), "memory": amount(corev1.ResourceMemory), "ephemeral-disk": amount(corev1.ResourceEphemeralStorage),
		"maxPods": amount(corev1.ResourcePods), "gpu-count": "", "gpu-type": "", "dra-driver": "",
	}

	// One count serves one extended resource, or else one DRA driver. A GPU has the first call on it.
	gpusFirst := func(a, b string) int {
		return cmp.Or(compareBools(!strings.HasSuffix(a, "/gpu"), !strings.HasSuffix(b, "/gpu")),
			compareBools(!strings.Contains(a, "gpu"), !strings.Contains(b, "gpu")), strings.Compare(a, b))
	}
	counts, drivers := map[string]string{}, deviceCounts(t.slices)
	for driver, devices := range drivers {
		counts[driver] = strconv.Itoa(devices)
	}
	for _, name := range extendedResources(node.Status.Allocatable) {
		counts[string(name)] = amount(name)
	}
	if devices := slices.SortedFunc(maps.Keys(counts), gpusFirst); len(devices) > 0 {
		slot := "gpu-type"
		if drivers[devices[0]] > 0 {
			slot = "dra-driver"
		}
		hints[slot], hints["gpu-count"], unwritten = devices[0], counts[devices[0]], devices[1:]
	}
	for _, name := range offered(node.Status.Allocatable) {
		if isHugePages(name) {
			unwritten = append(unwritten, string(name))
		}
	}

	// The lists have no escapes. No server accepts their separators in a label or a taint, but a Node written by hand may hold them.
	entry := func(list []string, what, key, value, text string) []string {
		if strings.ContainsAny(key+value, ",=:") {
			unwritten = append(unwritten, what+" "+key)
			return list
		}
		return append(list, text)
	}
	var labels, taints, volumes []string
	for _, key := range slices.Sorted(maps.Keys(promised)) {
		labels = entry(labels, "label", key, promised[key], key+"="+promised[key])
	}
	for _, taint := range node.Spec.Taints {
		taints = entry(taints, "taint", taint.Key, taint.Value, taint.ToString())
	}
	for _, csiNode := range t.csiNodes {
		for _, driver := range csiNode.Get("spec", "drivers").Items() {
			name := driver.Get("name").Text()
			volumes = entry(volumes, "CSI driver", name, "", fmt.Sprintf("%s=%d", name, driver.Get("allocatable", "count").Int()))
		}
	}
	slices.Sort(volumes)
	hints["labels"], hints["taints"], hints["csi-driver"] = strings.Join(labels, ","), strings.Join(taints, ","), strings.Join(volumes, ",")
	return hints, unwritten
}

// deviceCounts returns how many devices each driver offers. Only a pool's newest generation counts.
func deviceCounts(resourceSlices []*krm.Object) map[string]int {
	poolOf := func(o *krm.Object) (pool, int) {
		return pool{o.Get("spec", "driver").Text(), o.Get("spec", "pool", "name").Text()}, o.Get("spec", "pool", "generation").Int()
	}
	newest, counts := map[pool]int{}, map[string]int{}
	for _, o := range resourceSlices {
		p, generation := poolOf(o)
		newest[p] = max(newest[p], generation)
	}
	for _, o := range resourceSlices {
		if p, generation := poolOf(o); generation == newest[p] && o.Get("spec", "devices").Len() > 0 {
			counts[p.driver] += o.Get("spec", "devices").Len()
		}
	}
	return counts
}

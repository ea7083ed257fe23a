package nodetemplate

import (
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// maxCopiedObjects keeps copies from asking for more memory than a host has.
const maxCopiedObjects = 100_000

// template is the next node of one group.
type template struct {
	*nodeInfo
	group    *group
	room     room
	standing bool // it is in the package already, and stays as it is
}

func (j *job) templateFor(g *group) (*template, error) {
	t := &template{nodeInfo: g.info, group: g, standing: j.isFinished(g.source)}
	if !t.standing {
		from := realNode
		if j.From == "template" {
			from = ownTemplate
		}
		var err error
		if t.nodeInfo, err = j.sanitize(from, g, g.info, g.naming); err != nil {
			return nil, err
		}
	}
	var pods []*corev1.Pod
	for _, o := range t.pods {
		pod := readPod(o.Get("spec"), j.runtimeClasses)
		readResize(pod, o.Get("status"))
		pods = append(pods, pod)
	}
	t.room = newRoom(&readMachine(t.node).Node, pods)
	return t, nil
}

func (j *job) reportRoom(t *template) {
	if len(t.room.node.Status.Allocatable) == 0 {
		j.Fail(t.group.source.object.Get("status", "allocatable").Errorf("is missing, so the template of group %s has no room; dump the Node with its status",
			t.group.name))
		return
	}
	j.notef("group %s: a new node has %s left for workloads, after %d DaemonSet and static pods", t.group.name, t.room, len(t.pods))
	var over []string
	for _, name := range slices.Sorted(maps.Keys(t.room.free)) {
		if left := t.room.free[name]; left.Sign() < 0 {
			over = append(over, string(name))
		}
	}
	if len(over) > 0 {
		j.warnf("group %s is overcommitted: its DaemonSet and static pods ask for more %s than a node has; lower their requests, or keep them off this group",
			t.group.name, strings.Join(over, " and "))
	}
}

func (j *job) writeTemplates(templates []*template) error {
	copied := 0
	for _, t := range templates {
		copied += j.Copies * len(t.objects())
	}
	if copied > maxCopiedObjects {
		return j.errorf("copies=%d would write %d objects, and the limit is %d; ask for fewer", j.Copies, copied, maxCopiedObjects)
	}

	var want []*krm.Object
	var errs []error
	wanted, standing := map[string]bool{}, map[string]bool{}
	add := func(n *nodeInfo, t *template) {
		want = append(want, n.objects()...)
		n.node.SetAnnotation(freeKey, t.room.String())
	}
	for _, t := range templates {
		wanted[t.node.Name()], standing[t.node.Name()] = true, t.standing
		if !t.standing {
			add(t.nodeInfo, t)
		}
		if t.group.provisional {
			t.node.SetAnnotation(provisionalKey, "true")
		}
		for number := 1; number <= j.Copies; number++ {
			fresh, err := j.sanitize(freshCopy, t.group, t.nodeInfo, copyNaming(t.node.Name(), !t.standing || t.group.source.generated, number))
			errs = append(errs, err)
			if err != nil {
				break
			}
			add(fresh, t)
		}
	}
	if err := errors.Join(errs...); err != nil || len(templates) == 0 {
		return err
	}
	for _, m := range j.machines {
		if m.generated && !wanted[m.Name] && m.Annotations[copyOfKey] == "" {
			j.noteRemoval(m.object)
		}
	}
	have, err := j.pkg.Sync(krm.Generated{
		Want:  want,
		Owns:  func(o *krm.Object) bool { node, generated := j.generated[o]; return generated && !standing[node] },
		Exact: []string{"metadata.labels", "metadata.ownerReferences", "spec", "status"},
	})
	for i, o := range have {
		o.SetAnnotation(provisionalKey, want[i].Annotation(provisionalKey))
	}
	return err
}

func (j *job) noteRemoval(o *krm.Object) {
	j.Note(o.Errorf("is removed, since group %s has no node in the dump and keepEmptyGroups is false", o.Annotation(groupKey)))
}

// hintLabels returns the labels that a hint can promise: the template's, less those that only a template has, and those
// in which the next node may differ from it.
func (j *job) hintLabels(t *template) map[string]string {
	peers := slices.DeleteFunc(slices.Clone(t.group.members), func(m *machine) bool { return j.flaw(m) != "" })
	if len(peers) == 0 {
		peers = t.group.members
	}
	labels := map[string]string{}
	var uncertain []string
	for key, value := range t.room.node.Labels {
		differs := func(m *machine) bool { return m.Labels[key] != peers[0].Labels[key] }
		switch {
		case key == markerLabel || key == corev1.LabelHostname || value == t.node.Name():
		case key != t.group.label && j.From == "node" && (isPlaceLabel(key) || slices.ContainsFunc(peers, differs)):
			uncertain = append(uncertain, key)
		default:
			labels[key] = value
		}
	}
	if len(uncertain) > 0 {
		j.notef("group %s: the next node may differ in these labels, so the hints leave them out: %s", t.group.name, diag.List(uncertain))
	}
	return labels
}

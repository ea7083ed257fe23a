package nodetemplate

import (
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// cluster is what workloads are held against.
type cluster struct {
	templates      []*template
	runtimeClasses map[string]*runtimeClass
	autoscalers    autoscalers
}

// checkWorkloads warns of each workload for which no group would ever add a node.
func (j *job) checkWorkloads(target *cluster) error {
	if len(target.templates) == 0 {
		return nil
	}
	classes := overlay(target.runtimeClasses, j.runtimeClasses)
	scalers := overlay(target.autoscalers, j.autoscalers)
	workloads := slices.Concat(j.workloads, j.pods[""], j.daemonSets)
	type verdict struct {
		warning error
		id      krm.ID
		owner   string
	}
	verdicts := make([]verdict, len(workloads))
	err := parallel.Each(len(workloads), func(i int) error {
		o := workloads[i]
		if warning := target.misfit(o, j.Kinds, classes, scalers.of(o)); warning != nil {
			verdicts[i] = verdict{warning, o.ID(), controller(o).Get("name").Text()}
		}
		return nil
	})
	verdicts = slices.DeleteFunc(verdicts, func(v verdict) bool { return v.warning == nil })
	slices.SortFunc(verdicts, func(a, b verdict) int { return strings.Compare(a.warning.Error(), b.warning.Error()) })
	warned := map[[2]string]bool{} // one pending pod speaks for its controller's others
	for _, v := range verdicts {
		if owner := [2]string{v.id.Namespace, v.owner}; v.owner == "" || !warned[owner] {
			warned[owner] = true
			j.Warn(v.warning)
		}
	}
	return err
}

// misfit gives a warning for each of a workload's pods that fits no group. They need not all fit the same one.
func (c *cluster) misfit(o *krm.Object, kinds workload.Table, classes map[string]*runtimeClass, scaler autoscaler) error {
	switch kind := o.Type().Kind; {
	case o.IsLocalConfig() || o.Get("metadata", "deletionTimestamp").Exists():
		return nil
	case kind == "Pod" && (isOver(o) || daemonSetOf(o) != "") || kind != "Pod" && controller(o).Exists():
		return nil
	case kind == "DaemonSet":
		if readBack(o) {
			return nil // clusters are full of DaemonSets for kinds of node that they do not have
		}
		pod := readDaemonPod(o, classes)
		return c.refusal(o.Errorf, func(t *template) obstacle { return placementObstacle(pod, t.room.node) })
	}
	var warnings []error
	specs := kinds.Pods(o)
	for _, each := range specs {
		errorf := o.Errorf
		if len(specs) > 1 {
			errorf = each.Spec.Errorf
		}
		pod := readTemplate(each, classes)
		scaler.admit(pod, each.Spec)
		asked := requests(pod)
		warnings = append(warnings, c.refusal(errorf, func(t *template) obstacle { return t.room.obstacle(pod, asked) }))
	}
	return errors.Join(warnings...)
}

// refusal gives each group's obstacle, or nil if one has none.
func (c *cluster) refusal(errorf func(string, ...any) error, obstacleOn func(*template) obstacle) error {
	var tainted bool
	var reasons []string
	groups := map[string][]string{}
	for _, t := range c.templates {
		found := obstacleOn(t)
		if !found.exists() {
			return nil
		}
		tainted = tainted || found.isTaint
		reason := found.reason
		if groups[reason] == nil {
			reasons = append(reasons, reason)
		}
		groups[reason] = append(groups[reason], t.group.name)
	}
	wayOut := "change what it asks for, or add a group that has it"
	if tainted {
		wayOut += "; list a taint that a new node lacks in statusTaints"
	}
	for i, reason := range reasons {
		reasons[i] = "on " + diag.Some(groups[reason], ", ") + ", " + reason
	}
	return errorf("fits no node group: %s; %s", diag.Some(reasons, "; "), wayOut)
}

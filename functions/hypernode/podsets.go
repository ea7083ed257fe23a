package hypernode

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/specialize/specialize/internal/kinds/workload/queues"
	"github.com/specialize/specialize/lib/krm"
)

// What Kueue reads on a pod template, which it calls a pod set.
const (
	requiredKey      = "kueue.x-k8s.io/podset-required-topology"
	preferredKey     = "kueue.x-k8s.io/podset-preferred-topology"
	unconstrainedKey = "kueue.x-k8s.io/podset-unconstrained-topology"
	podSetGroupKey   = "kueue.x-k8s.io/podset-group-name"
	sliceLevelKey    = "kueue.x-k8s.io/podset-slice-required-topology"
	sliceLayersKey   = "kueue.x-k8s.io/podset-slice-required-topology-constraints"
	sliceSizeKey     = "kueue.x-k8s.io/podset-slice-size"
)

// elasticKey marks a workload that may grow after Kueue has admitted it.
const elasticKey = "kueue.x-k8s.io/elastic-job"

var (
	kueueQueueField    = labelField(queues.KueueLabel)
	kueuePriorityField = labelField("kueue.x-k8s.io/priority-class")
)

func (s *site) kueueObstacle(w *workloadObject, wanted *wish) string {
	switch {
	case isVolcanos(w.Object):
		return "this is one of Volcano's kinds, and the site's scheduler is Kueue; write it as a JobSet, which both can place"
	case s.KueueVersion.before(w.kind.SinceKueue, 0):
		return fmt.Sprintf("Kueue places a %s only from v0.%d; upgrade and raise kueueVersion, or write it as a JobSet", w.kind.Name, w.kind.SinceKueue)
	case s.Queue == "" && !w.kind.Runtime && !authors(workloadTarget{w.Object}, kueueQueueField).Exists():
		return fmt.Sprintf("Kueue passes over a workload that names no queue; give it the label %s, or give the site the setting hypernode.queue", queues.KueueLabel)
	}
	if autoscaling := w.rayAutoscaling(); autoscaling.Bool() {
		return fmt.Sprintf("Kueue places no Ray cluster that scales by itself; make %s false", autoscaling.Path())
	}
	for _, phase := range w.phases() {
		if why := s.whyNoPair(phase); why != "" && len(phase) > 1 && wanted.hard {
			return fmt.Sprintf("Kueue could give its %d pod templates different domains, since %s; use one template, or %s", len(phase), why, preferKey)
		}
	}
	return ""
}

// rayAutoscaling returns the field that turns Ray's autoscaler on. It need not exist.
func (w *workloadObject) rayAutoscaling() krm.Field {
	cluster := w.Get("spec")
	for _, key := range []string{"rayClusterSpec", "rayClusterConfig"} {
		if cluster.Get(key).Exists() {
			cluster = cluster.Get(key)
		}
	}
	return cluster.Get("enableInTreeAutoscaling")
}

// whyNoPair says why Kueue cannot find one domain for several templates, or gives "" if it can.
func (s *site) whyNoPair(pods []pod) string {
	hasSlices := func(p pod) bool { return p.Annotation(sliceSizeKey).Exists() || p.Annotation(sliceLayersKey).Exists() }
	switch {
	case len(pods) != 2 || pods[0].Count() != 1 && pods[1].Count() != 1:
		return "it joins only one leader and one template of workers"
	case s.KueueVersion.before(13, 0):
		return "it joins a leader and its workers only from v0.13"
	case slices.ContainsFunc(pods, hasSlices):
		return "it does not join a leader and workers that are in slices"
	}
	return ""
}

// tellKueue gives a workload its queue and priority, and its pods a Topology's level. wanted is nil for a workload that
// may go anywhere.
func (s *site) tellKueue(w *workloadObject, wanted *wish) error {
	if !w.kind.Runtime { // whose labels do not reach its TrainJobs
		w.fillIn(kueueQueueField, s.Queue)
	}
	if !authors(workloadTarget{w.Object}, kueuePriorityField).Exists() {
		s.givePriority(w)
	}
	if autoscaling := w.rayAutoscaling(); autoscaling.Bool() && s.Queue != "" && w.Annotation(elasticKey) != "true" {
		return autoscaling.Errorf("is true, which Kueue refuses for a job in a queue; make it false, or if the site has elastic jobs, annotate it %s: \"true\"", elasticKey)
	}
	if wanted == nil {
		return nil
	}
	key := preferredKey
	if wanted.hard {
		key = requiredKey
	}
	for _, p := range w.members {
		p.edits[key] = krm.Str(s.levels[wanted.tier.name])
		for _, other := range []string{requiredKey, preferredKey, unconstrainedKey} {
			if own := authors(podTarget{p.Pod}, other); own.Exists() && other != key {
				return own.Errorf("is there, and Kueue takes only one such annotation; remove it, or the workload's %s", wanted.key())
			}
		}
	}
	s.pair(w, wanted)
	return nil
}

// pair joins each leader with its workers. Otherwise Kueue finds a domain for each template by itself.
func (s *site) pair(w *workloadObject, wanted *wish) {
	// Before v0.17.2, Kueue can pick a domain that has room only for the workers, and then tries it for ever.
	canHang := s.KueueVersion.before(17, 2)
	for i, phase := range w.phases() {
		if s.whyNoPair(phase) != "" || canHang && !wanted.hard {
			continue
		}
		name := "gpus"
		if i > 0 {
			name += "-" + strconv.Itoa(i+1)
		}
		for _, p := range phase {
			if !authors(podTarget{p.Pod}, podSetGroupKey).Exists() {
				p.edits[podSetGroupKey] = krm.Str(name)
			}
		}
		if canHang {
			s.call.NotReady(wanted.Errorf("joins a leader and its workers, which Kueue before v0.17.2 does not admit while some domain has room " +
				"for just the workers; upgrade and give kueueVersion in full, or use one pod template"))
		}
	}
}

package hypernode

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/krm"
)

// The annotations by which a workload asks for a place.
const (
	keepKey   = "specialize.krm/keep-within"
	preferKey = "specialize.krm/prefer-within"
)

// workloadObject is an object whose pods run together.
type workloadObject struct {
	*krm.Object
	kind *workload.Kind // nil for a PodGroup
	pods []pod
	// edits is what the scheduler is told outside the pods.
	edits edits
}

// pod is a pod template, with what the scheduler is told in it.
type pod struct {
	workload.Pod
	gpus  int
	edits edits
}

// wish is one of the two annotations.
type wish struct {
	krm.Field
	scope scope
	hard  bool
}

// placeWorkloads turns the workloads' wishes into the scheduler's terms, and checks what they say in those terms
// themselves. It reports whether any has a wish.
func (s *site) placeWorkloads() (wished bool) {
	s.Kinds.CheckTypes(s.pkg.Items())
	var objects []*krm.Object
	for _, o := range s.pkg.Items() {
		k := s.Kinds.Find(o.Type())
		mayBePlaced := k != nil && k.MultiNode || o.Is(podGroupType()) && !isOurPodGroup(o)
		if (mayBePlaced || o.Annotation(keepKey)+o.Annotation(preferKey) != "") && !o.IsLocalConfig() {
			objects = append(objects, o)
		}
	}
	slices.SortFunc(objects, workload.ByName)
	devices := workload.IndexDevices(s.pkg, nil)
	var podGroups []*krm.Object
	for _, o := range objects {
		w := s.readWorkload(o, devices)
		if wanted, has := readWish(o); has {
			wished = true
			podGroup, err := s.place(w, wanted)
			s.call.Fail(err)
			if podGroup != nil {
				podGroups = append(podGroups, podGroup)
			}
		}
		s.call.Fail(w.apply())
		s.checkOwnTerms(w)
	}
	have, err := s.pkg.Sync(krm.Generated{Want: podGroups, Owns: isOurPodGroup, Exact: []string{"spec.networkTopology", "spec.subGroupPolicy"}})
	s.call.Fail(err)
	for i, o := range have {
		o.SetNamespace(podGroups[i].Namespace())
	}
	return wished
}

func (s *site) readWorkload(o *krm.Object, devices workload.Devices) *workloadObject {
	w := &workloadObject{Object: o, kind: s.Kinds.Find(o.Type()), edits: edits{}}
	for _, template := range s.Kinds.Pods(o) {
		w.pods = append(w.pods, pod{Pod: template, gpus: devices.UseOf(template).Count, edits: edits{}})
	}
	return w
}

func readWish(o *krm.Object) (wish, bool) {
	keep, prefer := o.Get("metadata", "annotations", keepKey), o.Get("metadata", "annotations", preferKey)
	w := wish{Field: prefer}
	if keep.Exists() {
		w = wish{Field: keep, hard: true}
	}
	w.scope = scope(w.Text())
	switch {
	case !w.Exists():
	case keep.Exists() && prefer.Exists():
		prefer.Failf("is there beside %s, and a scheduler takes only one of them; remove one", keepKey)
	case !slices.Contains([]scope{nvlinkScope, leafScope, spineScope}, w.scope):
		w.Failf("is %q; use nvlink, leaf or spine", w.Text())
	default:
		return w, true
	}
	return w, false
}

// place decides on a workload's edits, and returns the PodGroup that it needs, if any.
func (s *site) place(w *workloadObject, wanted wish) (*krm.Object, error) {
	scheduler := s.Scheduler
	if scheduler == "" && s.kueueName() != "" {
		return nil, wanted.Errorf("needs the site's scheduler, and the objects of both are written; set scheduler to volcano or kueue")
	}
	if scheduler == "" {
		scheduler = volcano
	}
	if obstacle := w.obstacle(scheduler); obstacle != "" {
		return nil, s.unmet(wanted, krm.Warning, obstacle)
	}
	if len(s.groups) == 0 && (s.awaited || workloadcluster.IsAwaited(s.pkg)) {
		s.call.Warn(wanted.Errorf("has no effect yet, since the site is not known; inject its WorkloadCluster and its capture"))
		return nil, nil
	}
	t, found := s.tierFor(wanted.scope, scheduler)
	if !found {
		return nil, s.unmet(wanted, krm.Info, s.noTier(wanted.scope))
	}
	var podGroup *krm.Object
	var together [][]pod
	if scheduler == kueue {
		together = s.tellKueue(w, wanted, s.levels[t.name])
	} else {
		var err error
		podGroup, err = s.tellVolcano(w, wanted, t)
		if err != nil {
			return nil, err
		}
		together = [][]pod{w.members()}
	}
	for _, pods := range together {
		if why := s.misfit(demandsOf(pods), t.number, scheduler); why != "" && wanted.hard {
			return nil, wanted.Errorf("is %s, and the workload fits in no such domain of this site: %s; make it smaller, name a wider domain, or use %s",
				wanted.scope, why, preferKey)
		}
	}
	return podGroup, nil
}

// unmet refuses a need, and drops a preference with a message of the given severity.
func (s *site) unmet(wanted wish, severity krm.Severity, why string) error {
	if wanted.hard {
		return wanted.Errorf("is %s, but %s", wanted.scope, why)
	}
	s.report(severity, wanted.Errorf("is dropped, since %s", why))
	return nil
}

func (s *site) noTier(wanted scope) string {
	switch {
	case len(s.groups) == 0:
		return "nothing is known of this site's network; give it a capture, as in the site setting hypernode.data"
	case wanted == nvlinkScope:
		return "this site has no tier of NVLink domains; if it has some, add clique to levels, or for a cabled fabric set scheduler and nodes"
	}
	return "this site has no such tier of switches; name another, or capture the tiers above"
}

// obstacle says why a scheduler cannot keep this kind's pods together, or gives "".
func (w *workloadObject) obstacle(scheduler string) string {
	switch {
	case scheduler == kueue && (w.Is(volcanoJobType()) || w.Is(podGroupType())):
		return "this is one of Volcano's kinds, and the site's scheduler is Kueue; write it as a JobSet, which both can place"
	case w.Is(podGroupType()):
		return ""
	case w.kind == nil:
		return "this kind is not known; say where its pods are in the setting kinds"
	case w.kind.Grove:
		return "Grove schedules this kind's pods, and takes no topology from Volcano or Kueue; use its own topologyConstraint"
	case !w.kind.MultiNode:
		return "the pods of this kind are not scheduled together; use a multi-node kind, such as a JobSet or a LeaderWorkerSet"
	case len(w.members()) == 0:
		return "the workload has no pods; give it some"
	}
	return ""
}

// members returns the pods that are kept together: those with GPUs, or all if none has any.
func (w *workloadObject) members() []pod {
	withGPUs := slices.DeleteFunc(slices.Clone(w.pods), func(p pod) bool { return p.gpus == 0 })
	if len(withGPUs) == 0 {
		return w.pods
	}
	return withGPUs
}

func demandsOf(pods []pod) (demands []demand) {
	for _, p := range pods {
		at := slices.IndexFunc(demands, func(d demand) bool { return d.gpus == p.gpus })
		switch {
		case p.gpus == 0 || p.Count() == 0:
		case at >= 0:
			demands[at].pods += p.Count()
		default:
			demands = append(demands, demand{pods: p.Count(), gpus: p.gpus})
		}
	}
	return demands
}

// apply writes the edits, and takes back those of an earlier run that are no longer wanted.
func (w *workloadObject) apply() error {
	errs := []error{w.edits.apply(workloadTarget{w.Object})}
	for _, p := range w.pods {
		errs = append(errs, p.edits.apply(podTarget{p.Pod}))
	}
	return errors.Join(errs...)
}

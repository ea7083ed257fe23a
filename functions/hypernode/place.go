package hypernode

import (
	"cmp"
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/internal/kinds/workload/queues"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/krm"
)

// workloadObject is an object with pods, or a PodGroup.
type workloadObject struct {
	*krm.Object
	kind *workload.Kind // nil for a PodGroup
	pods []pod
	// members holds the pods that are kept together, and order says when they start.
	members []pod
	order   workload.Order
	// edits is what the scheduler is told outside the pods.
	edits edits
}

// pod is a pod template, with what the scheduler is told in it.
type pod struct {
	workload.Pod
	gpus  int
	edits edits
}

// placeWorkloads turns the workloads' wishes into the scheduler's terms, and checks what they say in those terms
// themselves. It reports whether any has a wish.
func (s *site) placeWorkloads() (wished bool) {
	s.Kinds.CheckTypes(s.pkg.Items())
	var objects []*krm.Object
	for _, o := range s.pkg.Items() {
		isWorkload := s.Kinds.Find(o.Type()) != nil || o.Is(podGroupType()) && !isOurPodGroup(o)
		if (isWorkload || hasWish(o)) && !o.IsLocalConfig() {
			objects = append(objects, o)
		}
	}
	slices.SortFunc(objects, workload.ByName)
	devices := workload.IndexDevices(s.pkg, nil)
	var podGroups []*krm.Object
	for _, o := range objects {
		w, wanted := s.readWorkload(o, devices), s.wishOf(o)
		wished = wished || wanted != nil
		podGroup, err := s.place(w, wanted)
		if podGroup != nil {
			podGroups = append(podGroups, podGroup)
		}
		if err = cmp.Or(err, w.apply()); err == nil {
			err = errors.Join(s.checkPodSizes(w), s.checkOwnTerms(w))
		}
		if problem, ok := errors.AsType[*krm.Problem](err); ok && problem.Object != o.ID() {
			problem.Note("for the %s", o)
		}
		s.call.Fail(err)
	}
	exact := []string{"spec.networkTopology", "spec.subGroupPolicy", "spec.minResources", "spec.queue", "spec.priorityClassName"}
	have, err := s.pkg.Sync(krm.Generated{Want: podGroups, Owns: isOurPodGroup, Exact: exact})
	s.call.Fail(err)
	for i, o := range have {
		o.SetNamespace(podGroups[i].Namespace())
	}
	if s.call.Host.Facts == nil { // a fleet checks all of a site's packages together
		s.call.Fail(queues.Check(queues.Read(s.Kinds, s.pkg.Items())))
	}
	return wished
}

func (s *site) readWorkload(o *krm.Object, devices workload.Devices) *workloadObject {
	w := &workloadObject{Object: o, kind: s.Kinds.Find(o.Type()), edits: edits{}}
	templates := s.Kinds.PodsAmong(o, s.pkg.Items())
	for _, template := range templates {
		w.pods = append(w.pods, pod{Pod: template, gpus: devices.UseOf(template).Count, edits: edits{}})
	}
	// The members are the pods with GPUs, or if none has any, all that do the work.
	usesGPUs := w.usesGPUs()
	isMember := func(i int) bool { return w.pods[i].gpus > 0 || !usesGPUs && !w.pods[i].IsAuxiliary() }
	for i, p := range w.pods {
		if isMember(i) {
			w.members = append(w.members, p)
		}
	}
	w.order = workload.OrderOf(templates, isMember)
	return w
}

func (w *workloadObject) usesGPUs() bool {
	return slices.ContainsFunc(w.pods, func(p pod) bool { return p.gpus > 0 })
}

// runsTogether reports whether a scheduler can take the workload's pods as one job.
func (w *workloadObject) runsTogether() bool {
	return w.Is(podGroupType()) || w.kind != nil && (w.kind.MultiNode || w.kind.Runtime)
}

// phases returns the members that run at the same time, earliest first.
func (w *workloadObject) phases() [][]pod {
	phases := make([][]pod, len(w.order.Phases))
	for i, phase := range w.order.Phases {
		for _, index := range phase {
			phases[i] = append(phases[i], w.pods[index])
		}
	}
	return phases
}

// place decides on a workload's edits, and returns the PodGroup that it needs, if any. wanted may be nil.
func (s *site) place(w *workloadObject, wanted *wish) (*krm.Object, error) {
	scheduler, err := s.schedulerFor(w, wanted)
	if err == nil && wanted != nil {
		wanted, err = s.grant(w, wanted, scheduler)
	}
	switch {
	case err != nil:
		return nil, err
	case wanted == nil && !s.takesDefaults(w, scheduler):
		return nil, nil
	case scheduler == grove:
		return nil, s.tellGrove(w, wanted)
	case scheduler == kueue:
		return nil, s.tellKueue(w, wanted)
	}
	return s.tellVolcano(w, wanted)
}

// schedulerFor returns who places a workload's pods, or "" if the site does not say.
func (s *site) schedulerFor(w *workloadObject, wanted *wish) (string, error) {
	switch {
	case w.kind != nil && w.kind.Grove:
		return grove, nil
	case s.Scheduler != "":
		return s.Scheduler, nil
	case s.kueueName() == "":
		return volcano, nil
	case wanted != nil:
		return "", wanted.Errorf("needs the site's scheduler, and the objects of both are written; set scheduler to volcano or kueue")
	}
	return "", nil
}

// takesDefaults reports whether a workload that is not placed still gets the site's queue and priority.
func (s *site) takesDefaults(w *workloadObject, scheduler string) bool {
	switch {
	case s.Queue+s.PriorityClass == "" || w.kind == nil || !w.kind.MultiNode || w.kind.Runtime || !w.usesGPUs():
		return false
	case scheduler == kueue:
		return !isVolcanos(w.Object)
	}
	hasOwnPlace := func(p pod) bool {
		named := authors(podTarget{p.Pod}, schedulerField).Text()
		return named != "" && named != volcano || authors(podTarget{p.Pod}, podGroupKey).Exists()
	}
	return scheduler == volcano && !slices.ContainsFunc(w.members, hasOwnPlace) && s.volcanoObstacle(w) == ""
}

// grant returns the wish with its tier, or nil if the wish is dropped.
func (s *site) grant(w *workloadObject, wanted *wish, scheduler string) (*wish, error) {
	if len(s.groups) == 0 && (s.awaited || workloadcluster.IsAwaited(s.pkg)) {
		s.call.Warn(wanted.Errorf("has no effect yet, since the site is not known; inject its WorkloadCluster and its capture"))
		return nil, nil
	}
	if obstacle := s.obstacle(w, wanted, scheduler); obstacle != "" {
		return nil, s.unmet(wanted, krm.Warning, obstacle)
	}
	if !s.choose(wanted, scheduler) {
		return nil, s.unmet(wanted, krm.Info, s.noTier(wanted))
	}
	for _, pods := range w.phases() {
		if wanted.hard {
			if why := s.misfit(demandsOf(pods), wanted.tier.number, scheduler); why != "" {
				return nil, wanted.Errorf("is %s, and the workload fits in no such domain of this site: %s; make it smaller, name a wider domain, or use %s",
					wanted.scope, why, preferKey)
			}
		} else if why := s.misfitOnSite(demandsOf(pods), scheduler); why != "" && s.checkPodSizes(w) == nil {
			s.call.NotReady(w.Errorf("is larger than this site: %s; make it smaller, or add nodes", why))
		}
	}
	return wanted, nil
}

// obstacle says why a scheduler cannot keep a workload's pods together, or gives "".
func (s *site) obstacle(w *workloadObject, wanted *wish, scheduler string) string {
	switch {
	case w.kind == nil && !w.Is(podGroupType()):
		return "this kind is not known; say where its pods are in the setting kinds"
	case !w.runsTogether():
		return "the pods of this kind are not scheduled together; use a multi-node kind, such as a JobSet or a LeaderWorkerSet"
	case w.kind != nil && len(w.members) == 0:
		return "the workload has no pods; give it some"
	case scheduler == grove:
		return s.groveObstacle(w, wanted)
	case scheduler == kueue:
		return s.kueueObstacle(w, wanted)
	}
	return s.volcanoObstacle(w)
}

// givePriority gives the site's PriorityClass to the pods of a workload that names none.
func (s *site) givePriority(w *workloadObject) {
	if s.PriorityClass == "" || slices.ContainsFunc(w.pods, func(p pod) bool { return authors(podTarget{p.Pod}, priorityField).Exists() }) {
		return
	}
	for _, p := range w.pods {
		if p.HasOwnSpec() {
			p.edits[priorityField] = krm.Str(s.PriorityClass)
		}
	}
}

// apply writes the edits, and takes back those of an earlier run that are no longer wanted.
func (w *workloadObject) apply() error {
	errs := []error{w.edits.apply(workloadTarget{w.Object})}
	for _, p := range w.pods {
		errs = append(errs, p.edits.apply(podTarget{p.Pod}))
	}
	return errors.Join(errs...)
}

package hypernode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// What Volcano and its controllers read on a pod.
const (
	podGroupKey     = "scheduling.k8s.io/group-name"
	volcanoQueueKey = "scheduling.volcano.sh/queue-name"
	schedulerField  = "schedulerName"
	priorityField   = "priorityClassName"
)

// podGroupForKey marks a generated PodGroup with its workload.
const podGroupForKey = "specialize.krm/placement-for"

// Where a workload can name its Volcano queue and its priority, outside its pods. A generated PodGroup takes the place
// of the one that an operator would make from these.
var (
	queueFields = []string{
		volcanoQueueKey, "runPolicy.schedulingPolicy.queue", labelField("volcano.sh/queue-name"), labelField(volcanoQueueKey),
	}
	priorityFields = []string{"runPolicy.schedulingPolicy.priorityClass", labelField("ray.io/priority-class-name")}
)

// runtimeQueueField is where Kubeflow Trainer looks for a runtime's queue.
const runtimeQueueField = "spec.template.metadata.annotations:" + volcanoQueueKey

func podGroupType() krm.Type {
	return krm.Type{APIVersion: "scheduling.volcano.sh/v1beta1", Kind: "PodGroup"}
}

func volcanoJobType() krm.Type { return krm.Type{APIVersion: "batch.volcano.sh/v1alpha1", Kind: "Job"} }

func isVolcanos(o *krm.Object) bool { return o.Is(volcanoJobType()) || o.Is(podGroupType()) }

func isOurPodGroup(o *krm.Object) bool {
	return o.Is(podGroupType()) && o.Annotation(podGroupForKey) != ""
}

// topologyField returns where below its spec a kind has Volcano's networkTopology, or "" if it has none.
func (w *workloadObject) topologyField() string {
	switch {
	case isVolcanos(w.Object):
		return "networkTopology"
	case w.kind != nil && w.kind.Runtime:
		return "podGroupPolicy.volcano.networkTopology"
	}
	return ""
}

// volcanoObstacle is for Kubeflow Trainer's kinds. Volcano can place all the others.
func (s *site) volcanoObstacle(w *workloadObject) string {
	if w.kind != nil && w.kind.Runtime {
		if delay := w.delayOfAll(); delay.Exists() {
			return fmt.Sprintf("Trainer would have Volcano wait for all the runtime's pods, and %s holds some back; "+
				"put the annotation on each TrainJob instead, and give the runtime's pods schedulerName: volcano", delay.Path())
		}
	}
	if !workload.IsTrainJob(w.Object) {
		return ""
	}
	runtime := workload.RuntimeOf(w.Object, s.pkg.Items())
	switch {
	case runtime == nil:
		return fmt.Sprintf("a TrainJob cannot choose its scheduler, and its runtime %s is not known; "+
			"add the runtime, as local-config if it is deployed from elsewhere", w.Get("spec", "runtimeRef", "name").Text())
	case hasWish(runtime) && haveOneWish(w.Object, runtime):
		return ""
	case hasWish(runtime) || runtime.Get("spec", "podGroupPolicy").Exists():
		return fmt.Sprintf("Trainer makes its PodGroup from the %s alone; give the runtime the same annotation", runtime)
	case slices.ContainsFunc(w.members, func(p pod) bool { return p.Spec.Get(schedulerField).Text() != volcano }):
		return fmt.Sprintf("a TrainJob cannot choose its scheduler; give the pods of the %s schedulerName: volcano", runtime)
	}
	return ""
}

func haveOneWish(a, b *krm.Object) bool {
	return !hasWish(a) || a.Annotation(keepKey) == b.Annotation(keepKey) && a.Annotation(preferKey) == b.Annotation(preferKey)
}

// delayOfAll returns the field that keeps all of a workload's pods from being made at once. It need not exist.
func (w *workloadObject) delayOfAll() krm.Field {
	templates := make([]workload.Pod, len(w.pods))
	for i, p := range w.pods {
		templates[i] = p.Pod
	}
	return workload.OrderOf(templates, func(int) bool { return true }).Delay
}

// tellVolcano gives a workload its networkTopology, queue and priority. A kind that has no fields for them gets a PodGroup
// that has. wanted is nil for a workload that may go anywhere.
func (s *site) tellVolcano(w *workloadObject, wanted *wish) (*krm.Object, error) {
	var topology krm.Value
	if wanted != nil {
		mode := "soft"
		if wanted.hard {
			mode = "hard"
		}
		topology = krm.Map().With("mode", krm.Str(mode)).With("highestTierAllowed", krm.Int(wanted.tier.number))
	}
	switch {
	case isVolcanos(w.Object):
		w.fillIn("queue", s.Queue)
		w.fillIn(priorityField, s.PriorityClass)
	case w.kind.Runtime:
		if other := w.Get("spec", "podGroupPolicy", "coscheduling"); other.Exists() {
			return nil, other.Errorf("is for another scheduler than the site's, which is Volcano; remove it")
		}
		for _, p := range w.pods {
			p.edits[schedulerField] = krm.Str(volcano)
		}
		w.fillIn(runtimeQueueField, s.Queue)
		s.givePriority(w)
	case workload.IsTrainJob(w.Object) && hasWish(workload.RuntimeOf(w.Object, s.pkg.Items())):
		return nil, nil // its runtime is placed
	default:
		return s.podGroupFor(w, wanted, topology)
	}
	if wanted != nil {
		w.edits[w.topologyField()] = topology
	}
	return nil, nil
}

func (s *site) podGroupFor(w *workloadObject, wanted *wish, topology krm.Value) (*krm.Object, error) {
	if w.Name() == "" {
		return nil, workload.NeedsName(w.Object, "PodGroup")
	}
	queue, err := w.ownValue(queueFields, volcanoQueueKey)
	if err != nil {
		return nil, err
	}
	priority := w.ownPriority()
	if priority == "" {
		priority = s.PriorityClass
		s.givePriority(w)
	}
	kind := w.Type().Kind
	name := w.Name() + "-" + strings.ToLower(kind)
	for _, p := range w.members {
		p.edits[podGroupKey] = krm.Str(name)
		if p.HasOwnSpec() {
			p.edits[schedulerField] = krm.Str(volcano)
		}
	}

	size := max(w.order.Gang, 1)
	least := w.Get("spec", "runPolicy", "schedulingPolicy", "minAvailable").Int()
	spec := krm.Map()
	if least > 0 && least < size {
		size = least
		spec.With("minMember", krm.Int(size)) // which of the pods count is Volcano's choice, so their resources are not known
	} else {
		spec.With("minMember", krm.Int(size)).With("minResources", w.minResources())
	}
	spec.With("queue", krm.OptStr(cmp.Or(queue, s.Queue))).With(priorityField, krm.OptStr(priority))
	switch {
	case wanted == nil:
	case !w.kind.Repeats || w.Get("spec", "replicas").Int() <= 1 && s.Volcano.old:
		spec.With("networkTopology", topology)
	case s.Volcano.old:
		return nil, wanted.Errorf("needs Volcano v1.14 to place each of several groups; upgrade and raise volcanoVersion, or run one replica")
	default:
		spec.With("subGroupPolicy", krm.Seq(krm.Map().With("name", krm.Str("group")).With("subGroupSize", krm.Int(size)).
			With("labelSelector", w.kind.Selector(w.Name())).With("matchLabelKeys", krm.Seq(krm.Str(w.kind.GroupLabel))).With("networkTopology", topology)))
	}
	podGroup := krm.New(podGroupType(), name).SetNamespace(w.Namespace()).SetAnnotation(podGroupForKey, kind+"/"+w.Name())
	podGroup.Get("spec").Set(spec)
	return podGroup, nil
}

// minResources counts the members that come late too. Volcano then starts the first only where all have room.
func (w *workloadObject) minResources() krm.Value {
	total := workload.Resources{}
	for _, phase := range w.phases()[:min(len(w.order.Phases), 1)] {
		for _, p := range phase {
			total.Add(p.Requests(), p.Count())
		}
	}
	texts := map[string]string{}
	for name, amount := range total {
		texts[name] = amount.String()
	}
	return krm.StrMap(texts).OrAbsent()
}

// ownValue returns what the author has written in some fields of the workload, and in one of its members. They must agree.
func (w *workloadObject) ownValue(names []string, podName string) (string, error) {
	var fields []krm.Field
	for _, name := range names {
		fields = append(fields, authors(workloadTarget{w.Object}, name))
	}
	for _, p := range w.members {
		fields = append(fields, authors(podTarget{p.Pod}, podName))
	}
	fields = slices.DeleteFunc(fields, func(f krm.Field) bool { return f.Text() == "" })
	for _, f := range fields {
		if f.Text() != fields[0].Text() {
			return "", f.Errorf("is %s, and %s is %s; pods that are placed together need the same", f.Text(), fields[0].Path(), fields[0].Text())
		}
	}
	if len(fields) == 0 {
		return "", nil
	}
	return fields[0].Text(), nil
}

// ownPriority returns the first PriorityClass that the author has named. The pods of one job may differ in theirs.
func (w *workloadObject) ownPriority() string {
	var named []string
	for _, name := range priorityFields {
		named = append(named, authors(workloadTarget{w.Object}, name).Text())
	}
	for _, p := range slices.Concat(w.members, w.pods) {
		named = append(named, authors(podTarget{p.Pod}, priorityField).Text())
	}
	return cmp.Or(named...)
}

package mnnvl

import (
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

const (
	optInKey  = "specialize.krm/mnnvl"
	claimName = "mnnvl-claim"
)

// workloadObject is an object whose pods may be connected to a ComputeDomain of ours.
type workloadObject struct {
	object *krm.Object
	kind   *workload.Kind
	wish   workload.OptIn
	pods   []pod
}

func (w *workloadObject) optIn() krm.Field { return w.object.Get("metadata", "annotations", optInKey) }

func (j job) newWorkload(o *krm.Object) *workloadObject {
	w := &workloadObject{object: o, kind: j.site.Kinds.Find(o.Type())}
	w.wish = workload.ReadOptIn(w.optIn())
	return w
}

// otherWorkloads returns the deployed objects, other than Grove's sets, that can have a ComputeDomain.
func otherWorkloads(pkg *krm.Package, kinds workload.Table) []*krm.Object {
	var others []*krm.Object
	for _, o := range pkg.Items() {
		if k := kinds.Find(o.Type()); k != nil && k.MultiNode && !o.Is(podCliqueSetType()) && !workload.IsTrainJob(o) && !o.IsLocalConfig() {
			others = append(others, o)
		}
	}
	slices.SortFunc(others, workload.ByName)
	return others
}

// checkOptIns is for the objects that opt in, and whose pods cannot be given a channel.
func checkOptIns(c *function.Context, pkg *krm.Package, given settings) {
	for _, o := range workload.Annotated(pkg.Items(), optInKey) {
		field := o.Get("metadata", "annotations", optInKey)
		why := whyNoChannel(o, pkg, given.Kinds)
		if why == "" {
			continue
		}
		if wish := workload.ReadOptIn(field); wish == workload.Required || wish == workload.Auto && readSite(c, pkg, given).enabled {
			c.Fail(field.Errorf("cannot be met: %s", why))
		}
	}
}

func whyNoChannel(o *krm.Object, pkg *krm.Package, kinds workload.Table) string {
	switch k := kinds.Find(o.Type()); {
	case k == nil:
		return "this kind is not known; say where its pods are in the setting kinds, or write its ComputeDomain and channel claims by hand"
	case k.Runtime && !k.MultiNode:
		return "a ComputeDomain serves one namespace; make this a TrainingRuntime"
	case !k.MultiNode:
		return "the pods of this kind do not work together; use a multi-node kind, or write its ComputeDomain and channel claims by hand"
	case !workload.IsTrainJob(o):
		return ""
	}
	runtime := workload.RuntimeOf(o, pkg.Items())
	switch {
	case runtime == nil || !slices.Contains([]string{"true", "auto"}, runtime.Annotation(optInKey)):
		return "a TrainJob cannot give its pods a claim; put this annotation and the GPUs into a TrainingRuntime, and leave out resourcesPerNode"
	case o.Get("spec", "trainer", "resourcesPerNode").Exists():
		return "Trainer puts resourcesPerNode in the place of the container's resources, and so drops the claim; move them into the runtime"
	}
	return ""
}

// workload handles an object of one of the kinds that are not Grove's.
func (j job) workload(o *krm.Object) {
	w := j.newWorkload(o)
	if w.wish == workload.No && !j.domains.mayServe(w) {
		return
	}
	for _, template := range w.kind.Pods(o) {
		w.pods = append(w.pods, j.readPod(w, template, nil))
	}
	j.connect(w, j.granted(w))
}

// granted reports whether a workload has opted in on a site that has the feature.
func (j job) granted(w *workloadObject) bool {
	if w.wish == workload.Required && !j.site.enabled {
		severity, text := j.site.refusal("make the annotation auto, or remove it")
		j.report(severity, w.optIn().Errorf("%s", text))
	}
	return w.wish != workload.No && j.site.enabled
}

// connect gives a workload's GPU pods a ComputeDomain if one is wanted and can be had, and reports whether it did.
// Otherwise it takes out what an earlier run added.
func (j job) connect(w *workloadObject, wanted bool) bool {
	wanted = wanted && j.needsDomain(w)
	racked := w.keepInRack(wanted && j.site.SameRack)
	template := ""
	if wanted {
		var err error
		if template, err = j.domains.want(w, j.devices, racked); err != nil {
			j.Fail(err)
			return false
		}
	}
	for _, p := range w.pods {
		if wanted && p.hasGPUs() {
			p.claimChannel(template)
		} else if p.domain != nil {
			p.dropChannel()
		}
	}
	return wanted
}

func (j job) needsDomain(w *workloadObject) bool {
	if i := slices.IndexFunc(w.pods, func(p pod) bool { return p.own != nil }); i >= 0 {
		switch own := w.pods[i].own; {
		case own.Channel:
			j.Note(own.Source.Errorf("is a channel claim of the workload's own, so no ComputeDomain is added"))
		case own.Missing != "":
			j.Warn(own.Source.Errorf("%q is taken for a channel claim of the workload's own, but no ComputeDomain in the package makes it; "+
				"unless one elsewhere does, remove %s to have both generated", own.Source.Text(), claimName))
		default:
			j.Fail(own.Source.Errorf("%q is not a channel, but its claim has the name %s, which the channel needs; rename the claim", own.Source.Text(), claimName))
		}
		return false
	}
	for _, p := range w.pods {
		j.warnOfPod(p, p.hasGPUs())
	}
	hasGPUs := slices.ContainsFunc(w.pods, pod.hasGPUs)
	if !hasGPUs {
		severity := krm.Warning
		if w.wish == workload.Required {
			severity = krm.Error
		}
		j.report(severity, w.optIn().Errorf("has no effect: no container asks for a whole GPU, as %s or through DRA; "+
			"if the site has its own DeviceClass for them, name it in deviceClasses", workload.GPUResource))
	}
	return hasGPUs
}

func isOurClaim(item krm.Field) bool { return item.Get("name").Text() == claimName }

func (p pod) claimChannel(template string) {
	entry := krm.Map().With("name", krm.Str(claimName)).With("resourceClaimTemplateName", krm.Str(template))
	ensure(p.spec.Get("resourceClaims"), isOurClaim, entry)
	for _, c := range p.Containers {
		if c.HasGPUs {
			ensure(c.Get("resources", "claims"), isOurClaim, krm.Map().With("name", krm.Str(claimName)))
		} else {
			prune(c.Field, isOurClaim, "resources", "claims")
		}
	}
}

func (p pod) dropChannel() {
	prune(p.spec, isOurClaim, "resourceClaims")
	for _, c := range p.Containers {
		prune(c.Field, isOurClaim, "resources", "claims")
	}
}

// ensure updates the item of a list that matches, or else appends one.
func ensure(list krm.Field, matches func(krm.Field) bool, item krm.Value) {
	items := list.Items()
	if i := slices.IndexFunc(items, matches); i >= 0 {
		items[i].Merge(item)
	} else {
		list.Append(item)
	}
}

// prune removes the matching items of the list at path, and whatever on that path is left empty by it.
func prune(from krm.Field, matches func(krm.Field) bool, path ...string) {
	if !slices.ContainsFunc(from.Get(path...).Items(), matches) {
		return
	}
	from.Get(path...).DeleteItems(matches)
	for n := len(path); n > 0 && from.Get(path[:n]...).Len() == 0; n-- {
		from.Get(path[:n-1]...).Delete(path[n-1])
	}
}

// Package hooks turns Helm's hooks into ordinary objects, in stages before and after their package. Flux and Config Sync
// know no hooks, and Argo CD would run them all at each sync of the site.
package hooks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

const (
	helmKey   = "helm.sh/hook"
	weightKey = "helm.sh/hook-weight"
)

// hook is an object in one phase.
type hook struct {
	*krm.Object
	weight int
}

// Convert moves the hooks among a package's objects into the folders of their stages, and returns the objects. Paths are
// relative to the package. An object for which isFixed is true is never changed, and moves only with its whole file.
func Convert(objects []*krm.Object, isFixed func(*krm.Object) bool) []*krm.Object {
	isHook := func(o *krm.Object) bool { return o.Annotation(helmKey) != "" && !isFixed(o) }
	if !slices.ContainsFunc(objects, isHook) {
		return objects
	}
	c := converter{isFixed: isFixed, byName: map[reference][]*krm.Object{}, stages: map[*krm.Object]Stage{}, hooks: map[Phase][]hook{}}
	for _, o := range objects {
		c.byName[referenceTo(o)] = append(c.byName[referenceTo(o)], o)
	}
	for _, o := range objects {
		if isHook(o) {
			c.addHook(o)
		} else {
			c.objects = append(c.objects, o)
		}
	}
	c.giveSteps(Pre)
	c.giveSteps(Post)
	c.bringForward()
	for _, phase := range []Phase{Pre, Main, Post} {
		for _, h := range c.hooks[phase] {
			if runs(h.Object) {
				c.nameByContent(h.Object, phase)
			}
		}
	}
	for o, stage := range c.stages {
		o.Path = path.Join(stage.Dir(), o.Path)
	}
	return c.objects
}

type converter struct {
	isFixed func(*krm.Object) bool
	objects []*krm.Object
	byName  map[reference][]*krm.Object
	hooks   map[Phase][]hook
	// stages lacks the objects that stay among the ordinary ones.
	stages map[*krm.Object]Stage
}

// runs reports whether Helm waits until a hook has ended.
func runs(o *krm.Object) bool {
	return o.Is(krm.Type{APIVersion: "batch/v1", Kind: "Job"}) || o.Is(krm.Type{APIVersion: "v1", Kind: "Pod"})
}

func (c *converter) addHook(o *krm.Object) {
	events := strings.Split(strings.ToLower(strings.ReplaceAll(o.Annotation(helmKey), " ", "")), ",")
	weight, _ := strconv.Atoi(o.Annotation(weightKey)) // Helm also takes 0 for one that it cannot read
	phases := c.phasesOf(o, events)
	o.SetAnnotation(layout.HookKey, strings.Join(events, ","))
	for _, key := range []string{helmKey, weightKey, "argocd.argoproj.io/hook", "argocd.argoproj.io/hook-delete-policy", "argocd.argoproj.io/sync-wave"} {
		o.SetAnnotation(key, "")
	}
	for i, phase := range phases {
		if i > 0 {
			o = o.Clone()
		}
		c.objects = append(c.objects, o)
		c.hooks[phase] = append(c.hooks[phase], hook{o, weight})
	}
}

// phasesOf returns no phase for a test, or for a hook that runs on a rollback or a removal.
func (c *converter) phasesOf(o *krm.Object, events []string) []Phase {
	var phases []Phase
	isUpgrade := slices.Contains(events, "pre-upgrade")
	switch {
	case slices.Contains(events, "pre-install"):
		phases = append(phases, Pre)
	case isUpgrade && slices.ContainsFunc(c.usedBy(o), isOrdinary):
		// Such a hook counts on an installed release. On a new cluster it would wait for the package, and the package for it.
		phases = append(phases, Main)
	case isUpgrade:
		phases = append(phases, Pre)
	case slices.Contains(events, "crd-install"):
		phases = append(phases, Main)
	}
	if slices.Contains(events, "post-install") || slices.Contains(events, "post-upgrade") {
		phases = append(phases, Post)
	}
	switch {
	case phases == nil || runs(o):
		return phases
	case o.Is(layout.NamespaceType()), phases[0] == Pre && o.Type().Kind == claimKind:
		// The site makes its Namespaces first. A claim may stay pending until a pod uses it, so it goes with that pod.
		return []Phase{Main}
	}
	return phases[:1]
}

func isOrdinary(o *krm.Object) bool {
	return o.Annotation(helmKey) == "" && o.Annotation(layout.HookKey) == ""
}

// giveSteps gives each Job of a phase a step of its own, since Helm runs them one by one, by weight and name. Any other
// hook joins the next Job.
func (c *converter) giveSteps(phase Phase) {
	var jobs, others []hook
	for _, h := range c.hooks[phase] {
		if runs(h.Object) {
			jobs = append(jobs, h)
		} else {
			others = append(others, h)
		}
	}
	slices.SortStableFunc(jobs, func(a, b hook) int { return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.Name(), b.Name())) })
	for step, job := range jobs {
		c.stages[job.Object] = Stage{phase, step}
	}
	for _, h := range others {
		step, _ := slices.BinarySearchFunc(jobs, h.weight, func(job hook, weight int) int { return cmp.Compare(job.weight, weight) })
		c.stages[h.Object] = Stage{phase, step}
	}
}

// bringForward moves what the hooks before the package need: its CRDs, which Helm installs first, and what their pods name.
func (c *converter) bringForward() {
	if len(c.hooks[Pre]) == 0 {
		return
	}
	for _, o := range c.objects {
		if o.Is(layout.CRDType()) && isOrdinary(o) {
			c.moveUp(o, Stage{Phase: Pre})
		}
	}
	for _, h := range c.hooks[Pre] {
		for _, used := range c.usedBy(h.Object) {
			stage := Stage{Phase: Pre}
			if used.Type().Kind == claimKind {
				stage = c.stages[h.Object]
			}
			c.moveUp(used, stage)
		}
	}
}

func (c *converter) moveUp(o *krm.Object, stage Stage) {
	if c.stages[o].Compare(stage) <= 0 {
		return
	}
	c.stages[o] = stage
	if !c.isFixed(o) {
		return
	}
	for _, other := range c.objects {
		if other.Path == o.Path && isOrdinary(other) {
			c.stages[other] = stage
		}
	}
}

// nameByContent makes a Job run once for each change of it, or of a ConfigMap or a Secret that it reads. Its template
// cannot change in place, and a GitOps tool would bring it back each time that its TTL has deleted it.
func (c *converter) nameByContent(o *krm.Object, phase Phase) {
	o.Get("spec").Delete("ttlSecondsAfterFinished")
	o.SetAnnotation("helm.sh/resource-policy", "") // or each earlier run would stay
	content := append([]byte(phaseNames[phase]), o.Root().JSON()...)
	for _, used := range c.usedBy(o) {
		for _, key := range []string{"data", "stringData", "binaryData"} {
			if data := used.Get(key); data.Exists() {
				content = append(content, data.JSON()...)
			}
		}
	}
	o.Get("metadata", "name").Set(krm.Str(WithDigest(o.Name(), content)))
}

// LongestName is the length of a label's value. A Job's name becomes one.
const LongestName = 63

// WithDigest returns a name that ends in a digest of the content, and is cut to fit in a label.
func WithDigest(name string, content []byte) string {
	sum := sha256.Sum256(content)
	suffix := "-" + hex.EncodeToString(sum[:4])
	return strings.TrimRight(name[:min(len(name), LongestName-len(suffix))], "-._") + suffix
}

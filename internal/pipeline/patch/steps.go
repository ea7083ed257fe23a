package patch

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/krm"
)

// Give hands a package its patches, and the steps that apply them if it has none.
func Give(pkg *krm.Package, patches []Patch) { give(pkg, krm.SeqOf(patches, Patch.Value)) }

// Lend is Give for a package that a fleet renders itself. The patches are all optional, since the fleet can tell better
// than a single package where they have not matched, and they keep their files.
func Lend(pkg *krm.Package, patches []Patch) {
	give(pkg, krm.SeqOf(patches, func(p Patch) krm.Value {
		p.Optional = true
		return p.Value().With("written", krm.OptStr(p.Written))
	}))
}

func give(pkg *krm.Package, patches krm.Value) {
	list := krm.New(listType(), listName).SetAnnotation(krm.LocalConfig, "true")
	list.Path = listName + ".yaml"
	list.Get("spec", "patches").Set(patches)
	pkg.Add(list)
	AddSteps(pkg.Kptfile)
}

// Given returns the object that Give has added to the package, or nil.
func Given(pkg *krm.Package) *krm.Object {
	for _, o := range pkg.Of(listType()) {
		if o.Name() == listName {
			return o
		}
	}
	return nil
}

// InSlice returns the list of patches in the package's slice, which need not exist.
func InSlice(pkg *krm.Package) krm.Field {
	if slice := siteplan.Place(pkg); slice != nil {
		return slice.Get("spec", "patches")
	}
	return krm.Field{}
}

// HasSteps reports whether a Kptfile's pipeline has the steps for both stages.
func HasSteps(kptfile *krm.Object) bool { return hasStep(kptfile, Before) && hasStep(kptfile, After) }

func hasStep(kptfile *krm.Object, stage Stage) bool {
	return slices.ContainsFunc(kptfile.Get("pipeline", "mutators").Items(), func(step krm.Field) bool {
		return pipeline.PatchStage(step) == string(stage)
	})
}

// AddSteps gives a pipeline a first and a last patch step, where it lacks them. The steps that a PackageVariant has
// put in front stay there, as they do under Porch.
func AddSteps(kptfile *krm.Object) {
	mutators := kptfile.Get("pipeline", "mutators")
	step := func(stage Stage) krm.Value {
		return krm.Map().With("exec", krm.Str("specialize "+pipeline.Patch)).With("configMap", krm.Map().With("stage", krm.Str(string(stage))))
	}
	if !hasStep(kptfile, After) {
		mutators.Append(step(After))
	}
	if hasStep(kptfile, Before) {
		return
	}
	mutators = mutators.Get()
	first := slices.IndexFunc(mutators.Items(), func(item krm.Field) bool { return !strings.HasPrefix(item.Get("name").Text(), "PackageVariant.") })
	var steps []krm.Value
	for _, item := range mutators.Items() {
		steps = append(steps, item.Copy())
	}
	// Emptying the list first keeps each comment with its own step.
	mutators.DeleteItems(func(krm.Field) bool { return true })
	mutators.Set(krm.Seq(slices.Insert(steps, max(first, 0), step(Before))...))
}

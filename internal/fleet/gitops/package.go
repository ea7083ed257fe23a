package gitops

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"

	"github.com/specialize/specialize/internal/fleet/hooks"
	"github.com/specialize/specialize/internal/fleet/order"
	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Summary is all that a cluster's own files depend on in one of its packages. It holds only plain values, and is empty if
// the tool is not known.
type Summary struct {
	order.Summary
	// Parts is sorted.
	Parts []Part
	// Encrypted is the first file that SOPS has encrypted, or "".
	Encrypted string
	// KeptIn holds the namespaces of the objects that outlive the package.
	KeptIn []string
}

// Part is the objects of a package that are applied together.
type Part struct {
	hooks.Stage
	// Wave is the sync wave that they give themselves, if the tool is Argo CD.
	Wave int
}

func (p Part) compare(other Part) int {
	return cmp.Or(p.Compare(other.Stage), cmp.Compare(p.Wave, other.Wave))
}

// label returns the part's value of stageKey.
func (p Part) label(pkg string) string {
	if p.Phase != hooks.Main {
		pkg += "_" + p.Name()
	}
	if p.Wave != 0 {
		pkg += "_wave" + strconv.Itoa(p.Wave)
	}
	return shortened(pkg)
}

// Stages returns the package's stages in their order. That of its ordinary objects is always among them.
func (s Summary) Stages() []hooks.Stage {
	stages := []hooks.Stage{{}}
	for _, part := range s.Parts {
		stages = append(stages, part.Stage)
	}
	slices.SortFunc(stages, hooks.Stage.Compare)
	return slices.Compact(stages)
}

// Package is what one package deploys. Its paths are relative to it.
type Package struct {
	Name    string
	Objects []*krm.Object
	// Verbatim holds the files that are deployed byte for byte. Their objects are in Objects too.
	Verbatim []krm.File
	// Definitions holds the custom kinds of the site that are known while the package is rendered.
	Definitions []kubeapi.Definition

	// Adapt fills in the rest. Patches goes into the kustomization of each stage.
	Summary Summary
	Patches map[hooks.Stage][]krm.Value
}

// Adapt changes a package into what the tool needs. An object that must keep its bytes gets its marks by a patch.
func (t Tool) Adapt(p *Package) error {
	if t == "" {
		return nil
	}
	files, fixed := map[int]*krm.Object{}, map[*krm.Object]bool{}
	for _, o := range p.Objects {
		i := slices.IndexFunc(p.Verbatim, func(file krm.File) bool { return file.Path == o.Path })
		if i >= 0 {
			files[i] = o
		}
		fixed[o] = i >= 0 || secret.IsEncrypted(o)
	}
	var errs []error
	if t == ConfigSync {
		definitions := slices.Concat(p.Definitions, kubeapi.Definitions(p.Objects))
		for _, o := range p.Objects {
			errs = append(errs, fitToConfigSync(o, fixed[o], definitions))
		}
	}
	p.Objects = hooks.Convert(p.Objects, func(o *krm.Object) bool { return fixed[o] })
	p.Verbatim = slices.Clone(p.Verbatim)
	for i, o := range files {
		p.Verbatim[i].Path = o.Path
	}
	p.Summary.Summary, p.Patches = order.Summarize(p.Objects), map[hooks.Stage][]krm.Value{}
	for _, o := range p.Objects {
		errs = append(errs, t.adaptObject(p, o, fixed[o]), o.Err())
	}
	slices.SortFunc(p.Summary.Parts, Part.compare)
	slices.Sort(p.Summary.KeptIn)
	p.Summary.Parts, p.Summary.KeptIn = slices.Compact(p.Summary.Parts), slices.Compact(p.Summary.KeptIn)
	if t == Argo {
		for _, stage := range p.Summary.Stages() {
			p.Patches[stage] = append(p.Patches[stage], annotating(having("!"+stageKey), annotation{stageKey, Part{Stage: stage}.label(p.Name)}))
		}
	}
	return errors.Join(errs...)
}

func (t Tool) adaptObject(p *Package, o *krm.Object, isFixed bool) (err error) {
	if o.Is(layout.NamespaceType()) { // the site deploys these
		if isKept(o) {
			p.Summary.KeptIn = append(p.Summary.KeptIn, o.Name())
		}
		return nil
	}
	part := Part{Stage: hooks.StageOf(o.Path)}
	var marks []annotation
	if isKept(o) {
		marks = append(marks, keepMarks[t]...)
		p.Summary.KeptIn = append(p.Summary.KeptIn, o.Namespace())
	}
	if t == Argo {
		// An API server leaves this default out, and Argo CD then calls the CRD out of sync for good.
		if o.Is(layout.CRDType()) && !isFixed && !o.Get("spec", "preserveUnknownFields").Bool() {
			o.Get("spec").Delete("preserveUnknownFields")
		}
		if isLarge(o) {
			marks = append(marks, annotation{syncOptionsKey, "ServerSideApply=true"})
		}
		if part.Wave, err = strconv.Atoi(cmp.Or(o.Annotation(waveKey), "0")); err != nil {
			return o.Get("metadata", "annotations", waveKey).Errorf("is %q, which Argo CD would take for 0; write a whole number", o.Annotation(waveKey))
		}
		if part.Wave != 0 {
			marks = append(marks, annotation{stageKey, part.label(p.Name)})
		}
	}
	if NeedsDecryption(o) {
		p.Summary.Encrypted = cmp.Or(p.Summary.Encrypted, path.Clean(o.Path))
	}
	p.Summary.Parts = append(p.Summary.Parts, part)
	if !isFixed {
		setMarks(o, marks)
		return nil
	}
	for _, a := range additions(o, marks) {
		p.Patches[part.Stage] = append(p.Patches[part.Stage], annotating(only(o), a))
	}
	return nil
}

// NeedsDecryption reports whether the GitOps tool must decrypt an object. A SopsSecret has an operator for that.
func NeedsDecryption(o *krm.Object) bool {
	return o.Type().Kind != "SopsSecret" && secret.IsEncrypted(o)
}

// isLarge reports whether Argo CD's copy of an object might not fit in an annotation, which holds 256 KiB. The margin is
// for the escapes that the copy gets.
func isLarge(o *krm.Object) bool { return len(o.Root().JSON()) > 128<<10 }

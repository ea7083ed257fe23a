package gitops

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/specialize/specialize/internal/fleet/order"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// The annotations by which a cluster's files tell the next run what this one has done.
const (
	// toolKey is on the kustomization of a site that would differ without its GitOps tool.
	toolKey = "specialize.krm/gitops"
	// allKeptKey is on the site's kustomization while the setting prune is false.
	allKeptKey = "specialize.krm/all-kept"
	// splitKey is on the kustomization of a site that went from units: site to units: package.
	splitKey = "specialize.krm/split"
	// holdsKeptKey is on a Namespace that has or had an object which outlives its package.
	holdsKeptKey = "specialize.krm/holds-kept"
)

// Site is one cluster's packages, sorted by name.
type Site struct {
	Cluster  string
	Packages []SitePackage
}

// SitePackage is one package of a site.
type SitePackage struct {
	Name    string
	After   []string
	Summary Summary
	Objects func() []state.Object
}

func (s Site) graph() order.Graph {
	packages := make([]order.Package, len(s.Packages))
	for i, p := range s.Packages {
		packages[i] = order.Package{Name: p.Name, After: p.After, Summary: p.Summary.Summary}
	}
	return order.Of(packages)
}

// earlierSite is what the last run wrote for a whole cluster.
type earlierSite struct {
	allKept, split bool
	holdsKept      []string
	// perPackage is true if it has the folder layout.Flux, and child is one of the Kustomizations there, if any.
	perPackage bool
	child      *krm.Object
}

func readEarlierSites(root *krm.Package) map[string]*earlierSite {
	sites := map[string]*earlierSite{}
	for _, o := range root.Items() {
		at, inSites := layout.InSites(o.Path)
		if !inSites {
			continue
		}
		site := cmp.Or(sites[at.Cluster], &earlierSite{})
		sites[at.Cluster] = site
		switch {
		case at.Package == layout.Kustomization:
			site.allKept, site.split = o.Annotation(allKeptKey) != "", o.Annotation(splitKey) != ""
		case at.Package == layout.Namespaces && o.Annotation(holdsKeptKey) != "":
			site.holdsKept = append(site.holdsKept, o.Name())
		case at.Package == layout.Flux:
			site.perPackage = true
			if o.Is(FluxType()) {
				site.child = o
			}
		}
	}
	return sites
}

func (f *Fleet) earlierOf(cluster string) *earlierSite {
	return cmp.Or(f.earlier[cluster], &earlierSite{})
}

// Kustomization returns a generated kustomization.
func Kustomization(name, dir string, resources []string, patches ...krm.Value) *krm.Object {
	o := krm.New(layout.KustomizationType(), name).SetAnnotation(krm.LocalConfig, "true").SetAnnotation(layout.GeneratedKey, "true")
	o.Path = path.Join(dir, layout.Kustomization)
	o.Get("resources").Set(krm.SeqOf(resources, krm.Str))
	setPatches(o, patches...)
	return o
}

func setPatches(kustomization *krm.Object, patches ...krm.Value) {
	if kustomization.Get("resources").Len() > 0 {
		kustomization.Get("patches").Set(krm.Seq(patches...).OrAbsent())
	}
}

// Complete marks a site's Namespaces, and returns its kustomization and whatever else the tool reads. The paths are
// relative to the cluster's folder. A site without packages gets files that deploy nothing.
func (f *Fleet) Complete(site Site, namespaces []*krm.Object) ([]*krm.Object, error) {
	var resources []string
	if len(namespaces) > 0 {
		resources = append(resources, layout.Namespaces)
	}
	for _, p := range site.Packages {
		for _, stage := range p.Summary.Stages() {
			resources = append(resources, path.Join(p.Name, stage.Dir()))
		}
	}
	f.markNamespaces(site, namespaces)
	if err := f.checkDecryption(site); err != nil {
		return nil, err
	}
	whole := Kustomization(site.Cluster, "", resources)
	hasMarksOrHooks := func(p SitePackage) bool { return len(p.Summary.KeptIn) > 0 || len(p.Summary.Stages()) > 1 }
	if f.GitOps == Argo || f.Units == PerPackage || slices.ContainsFunc(site.Packages, hasMarksOrHooks) {
		whole.SetAnnotation(toolKey, string(f.GitOps))
	}
	switch f.GitOps {
	case Flux:
		return f.completeForFlux(site, whole, namespaces)
	case Argo:
		setPatches(whole, waves(site)...)
	case ConfigSync:
		return []*krm.Object{whole}, checkForConfigSync(site)
	}
	return []*krm.Object{whole}, nil
}

// markNamespaces keeps the tool from deleting a Namespace with a kept object in it, also once that has left git.
func (f *Fleet) markNamespaces(site Site, namespaces []*krm.Object) {
	if f.GitOps == "" {
		return
	}
	holdsKept := slices.Clone(f.earlierOf(site.Cluster).holdsKept)
	for _, p := range site.Packages {
		holdsKept = append(holdsKept, p.Summary.KeptIn...)
	}
	for _, o := range namespaces {
		if slices.Contains(holdsKept, o.Name()) {
			o.SetAnnotation(holdsKeptKey, "true")
		}
		if o.Annotation(holdsKeptKey) != "" || layout.IsSparedNamespace(o) {
			setMarks(o, keepMarks[f.GitOps])
		}
	}
}

func (f *Fleet) checkDecryption(site Site) error {
	i := slices.IndexFunc(site.Packages, func(p SitePackage) bool { return p.Summary.Encrypted != "" })
	if i < 0 {
		return nil
	}
	var cause string
	switch root := f.bootstrapped.roots[site.Cluster]; {
	case f.GitOps == ConfigSync:
		cause = "Config Sync cannot decrypt; use a SealedSecret or an ExternalSecret"
	case f.GitOps == Argo && !f.SOPS:
		cause = "Argo CD cannot decrypt by itself; use a SealedSecret or an ExternalSecret, or give Argo CD a plugin and set sops: true in the stored Bootstrap"
	case f.GitOps == Flux && f.Units == PerSite && root != nil && !root.Get("spec", "decryption").Exists():
		cause = fmt.Sprintf("the Kustomization in %s does not decrypt, so Flux would apply nothing; run bootstrap with sops=true, and apply that file first", root.Path)
	default:
		return nil
	}
	p := site.Packages[i]
	return fmt.Errorf("%s is encrypted with SOPS, and %s", path.Join(layout.Sites, site.Cluster, p.Name, p.Summary.Encrypted), cause)
}

// waves returns the patches that give each object its sync wave. The waves start at 1, so that the Namespaces go first.
// A wave waits for all objects of the earlier ones, so each stage goes into the earliest that it can.
func waves(site Site) []krm.Value {
	type slot struct {
		step, ownWave int
		label         string
	}
	compare := func(a, b slot) int { return cmp.Or(cmp.Compare(a.step, b.step), cmp.Compare(a.ownWave, b.ownWave)) }
	steps := map[string]int{}
	for _, p := range site.Packages {
		steps[p.Name] = len(p.Summary.Stages())
	}
	starts := site.graph().Starts(steps)
	var slots []slot
	for _, p := range site.Packages {
		stages := p.Summary.Stages()
		for _, part := range p.Summary.Parts {
			slots = append(slots, slot{starts[p.Name] + slices.Index(stages, part.Stage), part.Wave, part.label(p.Name)})
		}
	}
	if !slices.ContainsFunc(slots, func(s slot) bool { return s.step > 0 }) {
		return nil
	}
	slices.SortStableFunc(slots, compare)
	var patches []krm.Value
	wave := 1
	for i, s := range slots {
		if i > 0 && compare(slots[i-1], s) != 0 {
			wave++
		}
		patches = append(patches, annotating(having(stageKey+"="+s.label), annotation{waveKey, strconv.Itoa(wave)}))
	}
	return patches
}

package output

import (
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/fleet/render"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Packages is output=packages. GitOps tools ignore readiness gates and deploy whatever they find, so only what is
// deployable is kept. A package's kustomization leaves its Namespaces to its cluster's, which has each once.
type Packages struct{ Target }

// Check accepts every package.
func (Packages) Check(*place.Placement, *krm.List, *pipeline.Plan, []*render.Demand) error {
	return nil
}

// preparedPackage is a package without its Kptfile, which names the cluster. Its paths are relative to the package.
type preparedPackage struct {
	Target
	files []krm.File
	// objects takes the place of files where there is no disk.
	objects  []*krm.Object
	deploys  *deployables
	name     string
	provides string
	granted  string
	gated    bool
	// attachments is set for an App that has interfaces.
	attachments string
}

// Prepare picks the deployable objects, and encodes them.
func (out Packages) Prepare(rendered Rendered) (Prepared, krm.Results) {
	top := rendered.Top
	objects, results := deployable(rendered)
	prepared := &preparedPackage{
		Target: out.Target, name: top.Name(), provides: top.Kptfile.Annotation(layout.ProvidesKey),
		gated: slices.Contains(top.Gates(), nephio.ReadinessGate),
	}
	if rendered.Placement.App.Asks() {
		prepared.attachments = nodelinks.UsesText(rendered.Attachments)
	}
	if rendered.HasBareClaims && rendered.Slice != nil {
		prepared.granted = audit.GrantedText(rendered.Slice)
	}
	pkg := &gitops.Package{Name: path.Base(top.Dir), Objects: objects, Verbatim: rendered.Verbatim, Definitions: rendered.Placement.Content.Helm.Definitions}
	results.Add(krm.Error, out.Delivery.GitOps.Adapt(pkg))
	objects = pkg.Objects
	lists := kustomizations(pkg)
	var err error
	prepared.deploys, err = out.deployablesOf(objects, top.Dir)
	results.Add(krm.Error, err)
	prepared.deploys.summary, prepared.deploys.notes = pkg.Summary, notesIn(rendered)
	results.Add(krm.Error, krm.Release(prepared.deploys.notes...))
	objects = append(objects, lists...)

	if out.Disk != nil {
		isVerbatim := func(o *krm.Object) bool {
			return slices.ContainsFunc(pkg.Verbatim, func(file krm.File) bool { return file.Path == o.Path })
		}
		prepared.files, err = krm.NewList("", slices.DeleteFunc(objects, isVerbatim)...).Files()
		prepared.files = append(prepared.files, pkg.Verbatim...)
	} else {
		prepared.objects, err = objects, krm.Release(objects...)
	}
	results.Add(krm.Error, err)
	return prepared, results
}

// stepConfigGroup is the API group of the configs of the catalog's functions.
const stepConfigGroup = "fn.kpt.dev"

// deployable returns the objects that go to the cluster, with their paths made relative to the package.
func deployable(rendered Rendered) (objects []*krm.Object, results krm.Results) {
	for _, o := range rendered.List.Items() {
		switch {
		case o.Is(layout.KustomizationType()):
			results.Add(krm.Error, checkLeftOut(o, rendered.Top))
		case isForTools(o.Type()):
		case isDumped(o) && !o.IsLocalConfig():
			results.Add(krm.Error, o.Errorf("was dumped from a cluster, and every site would deploy it; "+
				"move the dump to %s/<cluster>/, or annotate its objects %s: \"true\"", layout.Facts, krm.LocalConfig))
		case !o.Is(krm.Kptfile()) && !o.IsLocalConfig():
			o.Path = strings.TrimPrefix(o.Path, rendered.Top.Dir+"/")
			objects = append(objects, o)
		}
	}
	return objects, results
}

// isDumped reports whether an object is one of those that only a running cluster makes, as kubectl printed it.
func isDumped(o *krm.Object) bool {
	switch t := o.Type(); {
	case t.Group() == "" && t.Kind == "Node":
		return o.Get("metadata", "uid").Exists() || o.Get("status", "allocatable").Exists()
	case t.Group() == "" && t.Kind == "Pod":
		return o.Get("metadata", "uid").Exists() && o.Get("status", "phase").Exists()
	}
	return false
}

// checkLeftOut refuses a kustomization in a subfolder that does more than list files, since nothing builds it. One at the
// top is still here only if the user has turned kustomize off.
func checkLeftOut(kustomization *krm.Object, top *krm.Package) error {
	for key, value := range kustomization.Root().Entries() {
		if path.Dir(kustomization.Path) != top.Dir && !slices.Contains([]string{"apiVersion", "kind", "metadata", "resources"}, key) {
			return value.Errorf("would have no effect, since only a kustomization at the top of a blueprint is built; list its folder in one there, or remove it")
		}
	}
	return nil
}

// isForTools reports whether a type is one that no cluster serves.
func isForTools(t krm.Type) bool {
	isClaim := t.Is(nephio.IPClaim.Type()) || t.Is(nephio.VLANClaim.Type())
	return isClaim || slices.Contains([]string{layout.KustomizationType().Group(), nephio.Interface.Type().Group(), stepConfigGroup}, t.Group())
}

func (pp *preparedPackage) Put(p *place.Placement, before *state.Package) (*Entry, error) {
	entry := &Entry{Placement: p, Written: true, deploys: pp.deploys}
	if pp.Disk == nil {
		return entry, pp.putObjects(entry, before)
	}
	dir := p.Dir()
	kptfile, err := pp.kptfile(p).YAML()
	if err != nil {
		return nil, err
	}
	files := []krm.File{{Path: dir + "/Kptfile", Data: kptfile}}
	for _, file := range pp.files {
		files = append(files, krm.File{Path: dir + "/" + file.Path, Data: file.Data})
	}
	entry.Changed, err = pp.Disk.Replace(dir, files)
	return entry, err
}

// putObjects keeps the earlier objects if they say the same, since a host such as kpt has laid them out in its own way.
func (pp *preparedPackage) putObjects(entry *Entry, before *state.Package) error {
	entry.listed = append(pipeline.Clones(pp.objects), pp.kptfile(entry.Placement))
	for _, o := range entry.listed {
		o.Path = path.Join(entry.Dir(), o.Path)
	}
	entry.Changed = before == nil || !sameObjects(before.Listed, entry.listed)
	if !entry.Changed {
		entry.listed = before.Listed
	}
	return krm.Release(entry.listed...)
}

func sameObjects(old, now []*krm.Object) bool {
	sorted := func(objects []*krm.Object) []*krm.Object {
		return slices.SortedStableFunc(slices.Values(objects), func(a, b *krm.Object) int { return strings.Compare(a.Path, b.Path) })
	}
	return slices.EqualFunc(sorted(old), sorted(now), func(a, b *krm.Object) bool {
		return a.Path == b.Path && a.SameAs(b) && slices.Equal(commentsOf(a), commentsOf(b))
	})
}

// commentsOf returns the sorted lines of an object's comments, less those that kpt adds to keep track of it.
func commentsOf(o *krm.Object) []string {
	var lines []string
	var visit func(*yaml.Node)
	visit = func(n *yaml.Node) {
		for line := range strings.Lines(n.HeadComment + "\n" + n.LineComment + "\n" + n.FootComment) {
			line = strings.TrimSpace(line)
			if line != "" && !strings.HasPrefix(line, "# kpt-merge:") {
				lines = append(lines, line)
			}
		}
		for _, child := range n.Content {
			visit(child)
		}
	}
	visit(o.Clone().RNode().YNode())
	slices.Sort(lines)
	return lines
}

// kptfile has no pipeline, and says that the package is generated, for which cluster, and that it is ready.
func (pp *preparedPackage) kptfile(p *place.Placement) *krm.Object {
	o := krm.New(krm.Kptfile(), pp.name).SetAnnotation(krm.LocalConfig, "true").SetAnnotation(nephio.ClusterNameKey, p.Site).
		SetAnnotation(layout.GeneratedKey, "true").SetAnnotation(layout.ProvidesKey, pp.provides).SetAnnotation(layout.GrantedKey, pp.granted)
	o.Path = "Kptfile"
	layout.SetNumbers(o, p.Numbers())
	o.SetAnnotation(layout.PeersKey, strings.Join(p.Content.Peers, ",")).SetAnnotation(layout.AttachmentsKey, pp.attachments)
	if pp.attachments != "" {
		layout.SetUnplanned(o, p.Unplanned())
	}
	source := "the blueprint " + p.Upstream.Package
	if p.Blueprint == nil {
		source = "the cluster's other packages"
	} else if !p.HasBlueprint() {
		source = "the App " + p.Package
	}
	o.Get("info", "description").Set(krm.Str("Generated by specialize fleet from " + source + "; edits here are overwritten"))
	if pp.gated {
		pkg := krm.NewList("", o).Packages()[0]
		pkg.AddGate(nephio.ReadinessGate)
		pkg.Conditions().Set(krm.Condition{Type: nephio.ReadinessGate, True: true, Reason: "Ready"})
	}
	return o
}

// Complete has nothing to add, since a cluster's own files hold what its packages share.
func (Packages) Complete([]*Entry) error { return nil }

// Finish adds each cluster's kustomization and Namespaces.
func (out Packages) Finish(entries []*Entry, emptied []string) error {
	clusters := byCluster(entries)
	gathered := make([][]*krm.Object, len(clusters))
	err := parallel.Each(len(clusters), func(i int) (err error) {
		gathered[i], err = out.gather(clusters[i])
		return err
	})
	if err != nil {
		return err
	}
	ofCluster := make(map[string][]*krm.Object, len(clusters))
	for i, cluster := range clusters {
		ofCluster[cluster[0].Cluster] = gathered[i]
	}
	for _, o := range out.Before.Unlisted {
		site, _ := layout.InSites(o.Path)
		if slices.ContainsFunc(ofCluster[site.Cluster], func(ours *krm.Object) bool { return ours.Path == o.Path }) {
			return o.Errorf("is in the file where fleet writes the cluster's Namespaces, and fleet did not write it; " +
				"move it to a blueprint, and put that on the cluster with a PackageVariantSet")
		}
	}
	return out.replace(entries, ofCluster, emptied)
}

// Package state sorts what is in a fleet's folder into the output of earlier runs and what people keep there.
package state

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Folder is a fleet's folder as a run finds it.
type Folder struct {
	// Packages is what earlier runs wrote, by the folder that each package has or would have under sites/.
	Packages map[string]*Package
	// ClusterFiles holds the objects of the kustomizations, Namespaces and notes of whole clusters.
	ClusterFiles []*krm.Object
	// Deploys has the resources that each cluster's generated kustomization lists.
	Deploys map[string][]string
	// Unlisted is the objects directly in a cluster's folder that no run has put there.
	Unlisted []*krm.Object
	// Strays has an object that lies in the folder of a site's package and belongs to no package, by that folder.
	Strays map[string]*krm.Object
	Plans  []*krm.Object
	// HandWritten and HandKept are the variants and the packages that people maintain.
	HandWritten []*porch.Variant
	HandKept    []*krm.Package
	// FormerNames holds the former name of each cluster and package that the run renames, by its new name.
	FormerNames map[string]string
}

// Of returns what was last written for a package on a cluster, or nil. It follows the run's renames.
func (f *Folder) Of(cluster, name string) *Package {
	if p := f.Packages[path.Join(layout.Sites, cluster, name)]; p != nil {
		return p
	}
	return f.Packages[path.Join(layout.Sites, cmp.Or(f.FormerNames[cluster], cluster), cmp.Or(f.FormerNames[name], name))]
}

// Leave forgets the output of some clusters, so that the run neither changes nor removes it.
func (f *Folder) Leave(clusters map[string]bool) {
	isLeft := func(file string) bool {
		site, _ := layout.InSites(file)
		return clusters[site.Cluster]
	}
	maps.DeleteFunc(f.Packages, func(dir string, _ *Package) bool { return isLeft(dir) })
	maps.DeleteFunc(f.Deploys, func(cluster string, _ []string) bool { return clusters[cluster] })
	f.ClusterFiles = slices.DeleteFunc(f.ClusterFiles, func(o *krm.Object) bool { return isLeft(o.Path) })
}

// Read sorts the objects of a fleet, and the generated packages that the driver has left on disk. disk may be nil.
func Read(root *krm.Package, disk driver.Folder) (*Folder, error) {
	f := &Folder{Packages: map[string]*Package{}, Strays: map[string]*krm.Object{}, Deploys: map[string][]string{}}
	if disk != nil {
		for dir, files := range disk.Generated() {
			kptfile := diag.Origin{ID: krm.ID{Type: krm.Kptfile(), Name: path.Base(dir)}, File: dir + "/Kptfile"}
			f.Packages[dir] = &Package{From: kptfile, disk: disk, files: files}
		}
	}
	for _, pkg := range root.Children {
		switch {
		case layout.Holds(layout.Blueprints, pkg.Dir):
		case porch.IsExpanded(pkg) || layout.IsGenerated(pkg) && layout.Holds(layout.Sites, pkg.Dir):
			f.Packages[pkg.Dir] = &Package{From: diag.OriginOf(pkg.Kptfile), Listed: pkg.Tree()}
		default:
			f.addHandKept(root, pkg)
		}
	}

	objects := root.Items()
	outputs := make([]porchOutput, len(objects))
	errs := []error{parallel.Each(len(objects), func(i int) error {
		outputs[i] = readPorchOutput(objects[i])
		return nil
	})}
	for i, o := range objects {
		errs = append(errs, f.add(o, outputs[i]))
	}
	f.Unlisted = slices.DeleteFunc(f.Unlisted, func(o *krm.Object) bool {
		site, _ := layout.InSites(o.Path)
		listed := site.Package == layout.Namespaces && slices.Contains(f.Deploys[site.Cluster], layout.Namespaces)
		if listed && o.Is(layout.NamespaceType()) {
			f.ClusterFiles = append(f.ClusterFiles, o)
		}
		return listed
	})
	return f, errors.Join(errs...)
}

func (f *Folder) addHandKept(root, top *krm.Package) {
	f.HandKept = append(f.HandKept, top)
	for _, pkg := range Subtree(top) {
		f.Plans = append(f.Plans, pkg.Of(siteplan.Type())...)
		if siteplan.IsRoot(pkg.Kptfile) {
			pkg.Kptfile.Get("metadata", "annotations", siteplan.RootKey).Failf("makes this a plan root inside the plan root %s; "+
				"move its plans up there, and remove the annotation", root.Name())
		}
	}
}

// Subtree returns the given packages and all those below them, each before its children.
func Subtree(tops ...*krm.Package) []*krm.Package {
	var all []*krm.Package
	for _, pkg := range tops {
		all = append(all, pkg)
		all = append(all, Subtree(pkg.Children...)...)
	}
	return all
}

// porchOutput is what a generated variant or a slice says. It is zero for any other object.
type porchOutput struct {
	dir    string      // of the package that it is for
	values *audit.Held // a slice's
}

func readPorchOutput(o *krm.Object) porchOutput {
	switch {
	case porch.IsGenerated(o):
		down := o.Get("spec", "downstream")
		return porchOutput{dir: path.Join(layout.Sites, down.Get("repo").Text(), down.Get("package").Text())}
	case o.Is(siteplan.Type()) && layout.Holds(layout.Variants, o.Path) && siteplan.IsSlice(o):
		cluster := strings.TrimSuffix(path.Base(o.Path), ".yaml")
		return porchOutput{dir: path.Join(layout.Sites, cluster, o.Get("spec", "package").Text()), values: audit.HeldBy([]*krm.Object{o})}
	}
	return porchOutput{}
}

// add files one of the root's own objects.
func (f *Folder) add(o *krm.Object, output porchOutput) error {
	if output.dir != "" && f.Packages[output.dir] == nil {
		f.Packages[output.dir] = &Package{From: diag.OriginOf(o)}
	}
	site, inSites := layout.InSites(o.Path)
	switch {
	case output.dir != "" && nephio.PackageVariant.Is(o):
		f.Packages[output.dir].Variant = o
		if !f.Packages[output.dir].HasFiles() {
			f.Packages[output.dir].From = diag.OriginOf(o) // rather than its slice, which comes first
		}
	case output.dir != "":
		f.Packages[output.dir].Slice = o
		f.Packages[output.dir].Held = output.values
	case nephio.PackageVariant.Is(o):
		f.HandWritten = append(f.HandWritten, porch.ReadVariant(o))
	case o.Is(siteplan.Type()):
		f.Plans = append(f.Plans, o)
	case !inSites:
	case site.Package == layout.Notes && o.Annotation(layout.NoteOfKey) != "", site.Package == layout.Flux:
		f.ClusterFiles = append(f.ClusterFiles, o)
	case site.Rest != "":
		f.Strays[site.Dir()] = o
	case site.Package == layout.Kustomization:
		if o.Annotation(layout.GeneratedKey) != "true" {
			return o.Errorf("is where fleet writes the cluster's own kustomization; move it out of %s/, and refer to the cluster's folder from there", layout.Sites)
		}
		f.ClusterFiles = append(f.ClusterFiles, o)
		f.Deploys[site.Cluster] = o.Get("resources").Strings()
	default:
		f.Unlisted = append(f.Unlisted, o)
	}
	return nil
}

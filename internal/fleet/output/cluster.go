package output

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// deployables is what a package deploys, with paths that are relative to the package. Placements with equal inputs share it.
type deployables struct {
	objects []state.Object
	summary gitops.Summary
	// notes go with them, and are not deployed.
	notes []*krm.Object
}

// deployablesOf releases the objects.
func (t Target) deployablesOf(objects []*krm.Object, dir string) (*deployables, error) {
	d := &deployables{objects: make([]state.Object, len(objects))}
	for i, o := range objects {
		shared, err := t.Documents.Share(o)
		if err != nil {
			return d, err
		}
		d.objects[i] = state.Object{Object: shared, File: strings.TrimPrefix(o.Path, dir+"/")}
	}
	return d, nil
}

// gather returns a cluster's own files. Any object but a Namespace that two packages deploy is an error.
func (t Target) gather(entries []*Entry) ([]*krm.Object, error) {
	site := gitops.Site{Cluster: entries[0].Cluster}
	for _, e := range entries {
		site.Packages = append(site.Packages, gitops.SitePackage{Name: e.Package, After: e.After, Summary: e.deploys.summary, Objects: e.Deploys})
	}
	errs := []error{checkUnique(entries)}
	var merged []*krm.Object
	namespaces := namespacesOf(entries)
	for _, name := range slices.Sorted(maps.Keys(namespaces)) {
		if !t.Delivery.GitOps.Owns(name) {
			namespace, err := mergeNamespaces(name, namespaces[name])
			namespace.Path = layout.Namespaces
			merged, errs = append(merged, namespace), append(errs, err)
		}
	}
	notes, err := notesOf(entries)
	errs = append(errs, err)
	objects, err := t.clusterFiles(site, merged, notes...)
	return objects, errors.Join(append(errs, err)...)
}

// clusterFiles adds what the GitOps tool reads to a cluster's Namespaces and notes, and puts all into its folder.
func (t Target) clusterFiles(site gitops.Site, namespaces []*krm.Object, notes ...*krm.Object) ([]*krm.Object, error) {
	lists, err := t.Delivery.Complete(site, namespaces)
	objects := slices.Concat(namespaces, notes, lists)
	for _, o := range objects {
		o.Path = path.Join(layout.Sites, site.Cluster, o.Path)
	}
	return objects, errors.Join(err, krm.Release(objects...))
}

// checkUnique returns an error for each object that is deployed a second time.
func checkUnique(entries []*Entry) error {
	type place struct {
		entry *Entry
		file  string
	}
	var errs []error
	deployed := map[krm.ID]place{}
	for _, e := range entries {
		for _, o := range e.Deploys() {
			if o.Is(layout.NamespaceType()) {
				continue
			}
			id := o.ID()
			id.APIVersion = id.Group()
			first, twice := deployed[id]
			if !twice {
				deployed[id] = place{e, o.File}
				continue
			}
			from := diag.Origin{ID: o.ID(), File: path.Join(e.Dir(), o.File)}
			errs = append(errs, from.Errorf("", "is also deployed by %s; give the packages different names or namespaces, or deploy it from one",
				path.Join(first.entry.Dir(), first.file)))
		}
	}
	return errors.Join(errs...)
}

// Namespaces returns a bare object for each Namespace of a cluster with the given entries.
func Namespaces(entries []*Entry) []*krm.Object {
	var objects []*krm.Object
	for _, name := range slices.Sorted(maps.Keys(namespacesOf(entries))) {
		objects = append(objects, krm.New(layout.NamespaceType(), name))
	}
	return objects
}

// namespacesOf returns the definitions of each Namespace that a cluster needs. One that is only used has none.
func namespacesOf(entries []*Entry) map[string][]*krm.Object {
	namespaces := map[string][]*krm.Object{}
	for _, e := range entries {
		for _, o := range e.Deploys() {
			if o.Is(layout.NamespaceType()) {
				own := o.Clone()
				own.Path = path.Join(e.Dir(), o.File)
				namespaces[o.Name()] = append(namespaces[o.Name()], own)
				continue
			}
			// Kubernetes' own namespaces are there already, and a GitOps tool must never prune them.
			name := o.Namespace()
			if name != "" && name != "default" && !strings.HasPrefix(name, "kube-") && namespaces[name] == nil {
				namespaces[name] = nil
			}
		}
	}
	return namespaces
}

// mergeNamespaces gives a Namespace the labels and annotations of all its definitions, which must not contradict each other.
func mergeNamespaces(name string, definitions []*krm.Object) (*krm.Object, error) {
	if len(definitions) == 0 {
		return layout.InventedNamespace(name), nil
	}
	merged := krm.New(layout.NamespaceType(), name)
	var errs []error
	for i, o := range definitions {
		for _, section := range []string{"labels", "annotations"} {
			for key, value := range o.Get("metadata", section).Entries() {
				field := merged.Get("metadata", section, key)
				if field.Exists() && field.Text() != value.Text() {
					errs = append(errs, value.Errorf("is %q, and %q in %s; make the packages agree", value.Text(), field.Text(), definitions[i-1].Path))
				}
				field.Set(krm.Str(value.Text()))
			}
		}
		merged.Get("spec").Merge(o.Get("spec").Copy())
		errs = append(errs, o.Err())
	}
	return merged, errors.Join(errs...)
}

package fleet

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/generated"
	"github.com/specialize/specialize/functions/internal/ledger"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/origin"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// earlier sorts what is in a fleet's folder into the output of earlier runs and what people keep there.
type earlier struct {
	sites       map[string]*earlierSite // by the folder that the package has, or would have
	gathering   []*krm.Object           // the kustomizations and Namespaces of whole clusters
	strays      map[string]*krm.Object  // objects in no package, by their site's folder
	plans       []*krm.Object
	handWritten []*variant.Variant
	handKept    []*krm.Package
}

// earlierSite is what an earlier run wrote for one function on one cluster.
type earlierSite struct {
	from           origin.Origin
	objects        []*krm.Object // its package
	variant, slice *krm.Object
	values         *ledger.Plan // what the slice holds, until hint has used it
}

// cluster returns the clusterName that the output was made for.
func (s *earlierSite) cluster() string {
	if s.slice != nil {
		return s.slice.Get("spec", "cluster").Text()
	}
	if i := slices.IndexFunc(s.objects, func(o *krm.Object) bool { return o.Path == s.from.File }); i >= 0 {
		return s.objects[i].Annotation(nephioapi.ClusterNameKey)
	}
	return ""
}

// otherForm returns an object of the output that a run does not write, if the site has any.
func (s *earlierSite) otherForm(forPorch bool) (origin.Origin, bool) {
	if !forPorch && s.variant != nil {
		return origin.Of(s.variant), true
	}
	return s.from, forPorch && len(s.objects) > 0
}

func readEarlier(root *krm.Package) (*earlier, error) {
	e := &earlier{sites: map[string]*earlierSite{}, strays: map[string]*krm.Object{}}
	children := slices.DeleteFunc(slices.Clone(root.Children), func(pkg *krm.Package) bool {
		return strings.HasPrefix(pkg.Dir+"/", function.BlueprintsDir+"/")
	})
	ours := make([]bool, len(children))
	err := parallel.Each(len(children), func(i int) error {
		pkg := children[i]
		ours[i] = variant.IsExpanded(pkg) || generated.Is(pkg) && strings.HasPrefix(pkg.Dir, variant.SitesDir+"/")
		return pkg.Kptfile.Release()
	})
	for i, pkg := range children {
		if ours[i] {
			e.sites[pkg.Dir] = &earlierSite{from: origin.Of(pkg.Kptfile), objects: pkg.Tree()}
			continue
		}
		e.handKept = append(e.handKept, pkg)
		walk(pkg, func(p *krm.Package) {
			e.plans = append(e.plans, p.Of(siteplan.Type())...)
			if siteplan.IsRoot(p.Kptfile) {
				p.Kptfile.Get("metadata", "annotations", siteplan.RootKey).Failf("makes this a plan root inside the plan root %s; "+
					"move its plans up there, and remove the annotation", root.Name())
			}
		})
	}
	objects := root.Items()
	outputs := make([]porchOutput, len(objects))
	err = errors.Join(err, parallel.Each(len(objects), func(i int) error {
		if outputs[i] = readPorchOutput(objects[i]); outputs[i].dir == "" {
			return nil
		}
		return objects[i].Release()
	}))
	for i, o := range objects {
		err = errors.Join(err, e.sort(o, outputs[i]))
	}
	return e, err
}

// porchOutput is what a generated variant or a slice says. It is zero for any other object.
type porchOutput struct {
	dir    string       // of the package that it is for
	values *ledger.Plan // a slice's
}

func readPorchOutput(o *krm.Object) porchOutput {
	switch {
	case nephioapi.PackageVariant.Is(o) && o.Annotation(variant.TopologyKey) != "":
		down := o.Get("spec", "downstream")
		return porchOutput{dir: path.Join(variant.SitesDir, down.Get("repo").Text(), down.Get("package").Text())}
	case o.Is(siteplan.Type()) && strings.HasPrefix(o.Path, variant.VariantsDir+"/") && siteplan.IsSlice(o):
		cluster := strings.TrimSuffix(path.Base(o.Path), ".yaml")
		return porchOutput{dir: path.Join(variant.SitesDir, cluster, o.Get("spec", "package").Text()), values: siteplan.Read(o)}
	}
	return porchOutput{}
}

// sort files one of the root's own objects.
func (e *earlier) sort(o *krm.Object, output porchOutput) error {
	if output.dir != "" && e.sites[output.dir] == nil {
		e.sites[output.dir] = &earlierSite{from: origin.Of(o)}
	}
	steps := strings.Split(o.Path, "/")
	inSites := len(steps) > 2 && steps[0] == variant.SitesDir
	switch {
	case output.dir != "" && nephioapi.PackageVariant.Is(o):
		e.sites[output.dir].variant = o
	case output.dir != "":
		e.sites[output.dir].slice, e.sites[output.dir].values = o, output.values
	case nephioapi.PackageVariant.Is(o):
		e.handWritten = append(e.handWritten, variant.Read(o))
	case o.Is(siteplan.Type()):
		e.plans = append(e.plans, o)
	case inSites && len(steps) > 3:
		e.strays[path.Join(steps[:3]...)] = o
	case inSites && steps[2] == namespacesFile && o.Is(namespaceType()):
		e.gathering = append(e.gathering, o)
	case inSites && steps[2] == kustomizationFile:
		if o.Annotation(generated.Key) != "true" {
			return o.Errorf("is where fleet writes the cluster's own kustomization; move it out of %s/, and refer to the cluster's folder from there", variant.SitesDir)
		}
		e.gathering = append(e.gathering, o)
		return o.Release()
	}
	return nil
}

package helm

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// folderOf returns where a release's objects go. The release owns all that is there.
func folderOf(release string) string { return path.Join("rendered", krm.FileName(release)) }

func removeEarlier(pkg *krm.Package, release string) {
	for _, o := range pkg.Items() {
		if layout.Holds(path.Join(pkg.Dir, folderOf(release)), o.Path) {
			o.Remove()
		}
	}
}

// Place returns a manifest's objects as `helm install` would put them into a namespace. definitions holds the kinds
// of the site's other packages.
func (m *Manifest) Place(namespace string, definitions []kubeapi.Definition) ([]*krm.Object, error) {
	objects, err := m.Objects()
	if err != nil {
		return nil, err
	}
	kubeapi.DefaultNamespace(objects, namespace, slices.Concat(m.Definitions(), definitions))
	return withoutRepeats(objects)
}

// identity is what makes two objects the same one in a cluster.
func identity(o *krm.Object) krm.ID {
	id := o.ID()
	id.APIVersion = id.Group()
	return id
}

// withoutRepeats keeps one of the objects that a chart gives twice: subcharts may each bring the same CRD, and a hook may
// make an object early that the chart also has for good.
func withoutRepeats(objects []*krm.Object) ([]*krm.Object, error) {
	var kept []*krm.Object
	var errs []error
	index := map[krm.ID]int{}
	for _, o := range objects {
		i, known := index[identity(o)]
		switch {
		case !known:
			index[identity(o)] = len(kept)
			kept = append(kept, o)
		case o.Annotation(hookKey) != "" || kept[i].Root().Equal(o.Root().Copy()):
		case kept[i].Annotation(hookKey) != "":
			kept[i] = o
		default:
			errs = append(errs, fmt.Errorf("%s and %s both give %s, and the two differ; switch one off in the chart's values", kept[i].Path, o.Path, o))
		}
	}
	return kept, errors.Join(errs...)
}

// Add puts a release's objects into a package. It returns a warning about those that the package has already.
func Add(pkg *krm.Package, release string, objects []*krm.Object) error {
	held := map[krm.ID]bool{}
	for _, o := range pkg.Items() {
		held[identity(o)] = true
	}
	var twins []string
	for _, o := range objects {
		if held[identity(o)] {
			twins = append(twins, o.String())
			continue
		}
		o.Path = path.Join(folderOf(release), krm.FileName(strings.ToLower(o.Type().Kind)+"_"+o.Name())+".yaml")
		pkg.Add(o)
	}
	if twins == nil {
		return nil
	}
	return fmt.Errorf("the release %s gives objects that the package already has, and the package's are kept: %s; remove those to get the chart's",
		release, diag.Some(twins, ", "))
}

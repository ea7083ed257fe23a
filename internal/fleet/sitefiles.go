package fleet

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// findSiteFiles gives each placement its files under files/<cluster>/<package>/, and refuses a file that none gets.
func (r *run) findSiteFiles(placements []*place.Placement) error {
	disk := r.Host.Driver.Folder
	if disk == nil {
		for _, o := range r.List.Items() {
			if layout.Holds(layout.Files, o.Path) {
				return o.Errorf("must be deployed byte for byte, which a pipe cannot do; run `specialize fleet DIR`")
			}
		}
		return nil
	}
	byDir := map[string]*place.Placement{}
	for _, p := range slices.Concat(r.fleet.Disabled, placements) {
		byDir[p.Label()] = p
	}
	var errs []error
	for _, file := range slices.DeleteFunc(slices.Clone(disk.Sources(layout.Files)), place.IsRemark) {
		steps := strings.SplitN(file, "/", 4)
		switch {
		case len(steps) < 4:
			errs = append(errs, fmt.Errorf("%s would not be deployed; move it to %s/<cluster>/<package>/, or out of %[2]s/", file, layout.Files))
		case r.fleet.Cluster(steps[1]) == nil && byDir[path.Join(steps[1], steps[2])] == nil:
			errs = append(errs, fmt.Errorf("%s would not be deployed, since the fleet has no cluster %s; rename the folder, or remove it", file, steps[1]))
		case byDir[path.Join(steps[1], steps[2])] == nil:
			errs = append(errs, fmt.Errorf("%s would not be deployed, since cluster %s runs no package %s; rename the folder, or remove it", file, steps[1], steps[2]))
		case r.forPorch():
			errs = append(errs, fmt.Errorf("%s would not be deployed, since Porch cannot read a file of this repository; use output=packages", file))
		default:
			p := byDir[path.Join(steps[1], steps[2])]
			p.Content.Files = append(p.Content.Files, file)
		}
	}
	return errors.Join(errs...)
}

// addSiteFiles puts the objects of a placement's own files into its rendered package, where no step or patch reaches
// them any more. It returns the files, with paths that are relative to the package.
func (r *run) addSiteFiles(p *place.Placement, list *krm.List) (files []krm.File, err error) {
	if p == nil || p.Content.Files == nil {
		return nil, nil
	}
	taken := map[string]bool{path.Join(p.Dir(), layout.Kustomization): true}
	for _, o := range list.Items() {
		taken[o.Path] = !o.IsLocalConfig() || o.Is(krm.Kptfile()) || taken[o.Path]
	}
	var errs []error
	for _, file := range p.Content.Files {
		name := strings.TrimPrefix(file, path.Join(layout.Files, p.Label())+"/")
		data, err := r.Host.Driver.Folder.ReadSource(layout.Files, file)
		if err != nil {
			return nil, err
		}
		objects, err := readSiteFile(p, file, data)
		if err == nil && taken[path.Join(p.Dir(), name)] {
			err = fmt.Errorf("%s has the name of a file of the package %s; rename it", file, p.Package)
		}
		errs = append(errs, err)
		for _, o := range objects {
			o.Path = path.Join(p.Dir(), name)
			list.Add(o)
		}
		files = append(files, krm.File{Path: name, Data: data})
	}
	return files, errors.Join(errs...)
}

func readSiteFile(p *place.Placement, file string, data []byte) ([]*krm.Object, error) {
	if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(file))) {
		return nil, fmt.Errorf("%s is no YAML or JSON file, and only objects can be deployed; put its content into a Secret or a ConfigMap", file)
	}
	objects, err := krm.Parse(file, data)
	if err == nil && len(objects) == 0 {
		err = fmt.Errorf("%s holds no object; give it an apiVersion and a kind, in plain text if it is encrypted, or move chart values to %s/", file, layout.Values)
	}
	errs := []error{err}
	for _, o := range objects {
		isNamespaced := kubeapi.ScopeOf(o.Type(), p.Content.Helm.Definitions...) != kubeapi.ClusterWide
		switch {
		case strings.HasPrefix(o.Type().Kind, "ENC["):
			errs = append(errs, fmt.Errorf("%s has its kind encrypted too; encrypt it with --encrypted-regex '^(data|stringData)$'", file))
		case o.Is(layout.NamespaceType()) || o.IsLocalConfig() || o.Is(layout.KustomizationType()):
			errs = append(errs, o.Errorf("cannot be deployed as it is; move it to the App's objects, or to the blueprint"))
		case o.Namespace() == "" && p.Content.Namespace != "" && isNamespaced:
			errs = append(errs, o.Get("metadata", "namespace").Errorf("is missing, and the file is deployed byte for byte; write %s there", p.Content.Namespace))
		}
	}
	return objects, errors.Join(errs...)
}

package fleet

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// factsOf returns what reads the files of a cluster's folder under facts/, for the steps of its packages.
func (r *run) factsOf(cluster string) func(name string) (krm.File, error) {
	dir, disk := path.Join(layout.Facts, cluster), r.Host.Driver.Folder
	return func(name string) (krm.File, error) {
		file := path.Join(dir, name)
		switch {
		case r.forPorch():
			return krm.File{}, fmt.Errorf("names %s, and Porch cannot read a file of this repository; use output=packages, or inject a ConfigMap", file)
		case disk == nil:
			return krm.File{}, fmt.Errorf("names %s, which can only be read from a folder; run `specialize fleet DIR`", file)
		case path.IsAbs(name) || !strings.HasPrefix(file, dir+"/"):
			return krm.File{}, fmt.Errorf("is @%s, which is not in %s/; move the file there, and give its name alone", name, dir)
		case len(disk.Others(dir)) == 0:
			return krm.File{}, fmt.Errorf("names %s, and cluster %s has no facts; add the file", file, cluster)
		case !slices.Contains(disk.Others(dir), file):
			return krm.File{}, fmt.Errorf("names %s, which does not exist; add it, or name one of %s", file, diag.Some(disk.Others(dir), ", "))
		}
		data, err := disk.Read(file)
		if err != nil {
			return krm.File{}, fmt.Errorf("names %s, which cannot be read: %w", file, err)
		}
		return krm.File{Path: file, Data: data}, nil
	}
}

// checkFacts refuses a fleet's input under facts/, where it would have no effect, and warns of facts about no cluster.
func (r *run) checkFacts() error {
	var errs []error
	for _, o := range r.List.Items() {
		if layout.Holds(layout.Facts, o.Path) {
			errs = append(errs, refuseInput(o))
		}
	}
	disk := r.Host.Driver.Folder
	if disk == nil {
		return errors.Join(errs...)
	}
	files := disk.Others(layout.Facts)
	found := make([]error, len(files))
	err := parallel.Each(len(files), func(i int) error {
		if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(files[i]))) && path.Base(files[i]) != "Kptfile" {
			return nil
		}
		data, err := disk.Read(files[i])
		found[i] = inputsIn(files[i], data)
		return err
	})

	strangers := map[string]bool{}
	for _, file := range files {
		if cluster, _, inFolder := strings.Cut(strings.TrimPrefix(file, layout.Facts+"/"), "/"); inFolder {
			strangers[cluster] = true
		}
	}
	for _, cluster := range r.fleet.Clusters {
		delete(strangers, cluster.Name)
	}
	if len(strangers) > 0 {
		r.Warnf("%s/ has folders that are named after no WorkloadCluster (%s); rename or remove them", layout.Facts, diag.List(slices.Collect(maps.Keys(strangers))))
	}
	return errors.Join(slices.Concat(errs, found, []error{err})...)
}

// inputGroups is how the API groups end that a fleet reads.
var inputGroups = [...]string{"nephio.org", "kpt.dev", path.Dir(function.APIVersion)}

// inputsIn parses a file only if it mentions one of those groups, since a dump can be large.
func inputsIn(file string, data []byte) error {
	data = krm.Text(data)
	mentions := func(group string) bool { return bytes.Contains(data, []byte(group+"/v1")) }
	if !slices.ContainsFunc(inputGroups[:], mentions) {
		return nil
	}
	objects, _ := krm.Parse(file, data) // the function that is given the file says what is wrong with it
	var errs []error
	for _, o := range objects {
		errs = append(errs, refuseInput(o))
	}
	return errors.Join(errs...)
}

func refuseInput(o *krm.Object) error {
	isInput := slices.ContainsFunc(inputGroups[:], func(group string) bool { return strings.HasSuffix(o.Type().Group(), group) })
	if !isInput || layout.IsNote(o) {
		return nil
	}
	return o.Errorf("is one of the fleet's inputs, and %s/ is only for raw files about a cluster; move it out", layout.Facts)
}

// findNotes gives each package's earlier output its notes. With another target folder, they are in the host's previous objects.
func (r *run) findNotes() {
	objects := r.Host.Previous
	if objects == nil {
		objects = r.before.ClusterFiles
	}
	for _, o := range objects {
		site, inSites := layout.InSites(o.Path)
		site.Package = o.Annotation(layout.NoteOfKey)
		if before := r.before.Packages[site.Dir()]; inSites && before != nil {
			before.Notes = append(before.Notes, o)
		}
	}
}

// Package kustomize builds a package that has a kustomization at its top, in memory and with kustomize's own code.
package kustomize

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/krm"
)

// In returns the name of the kustomization at the top of a package, or "". It need not be an object, since kustomize
// asks for no apiVersion or kind.
func In(pkg *krm.Package, files source.Package) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		file := path.Join(pkg.Dir, name)
		isFile := func(o *krm.Object) bool { return o.Path == file }
		if files.Has(name) || slices.ContainsFunc(pkg.Items(), isFile) {
			return name
		}
	}
	return ""
}

// building is held during a build, because kustomize keeps its schemas in global variables.
var building sync.Mutex

// Build puts what kustomize makes of a package in the place of its deployable objects. Objects that the pipeline has
// generated count as resources of the kustomization. Build also returns the files that have gone into the result.
func Build(pkg *krm.Package, files source.Package) (used []string, results krm.Results) {
	if files.Disk == nil {
		results.Add(krm.Error, errors.New("a package's other files do not come through a pipe; run on the folder"))
		return nil, results
	}
	objects := pkg.Tree()
	disk := newMemoryDisk(pkg, files)
	built, err := run(disk)
	if err != nil {
		results.Add(krm.Error, err)
		return nil, results
	}
	var unlisted []string
	for _, o := range objects {
		file := disk.relative(o)
		if !isKustomization(file) && !isDeployable(o) {
			continue
		}
		// A base or an overlay that is not used is nothing to remark on.
		if folder := path.Dir(file); !disk.read[file] && (folder == "." || !disk.hasKustomization(folder)) {
			unlisted = append(unlisted, file)
		}
		o.Remove()
	}
	for _, o := range built {
		o.Path = ""
		pkg.Add(o)
	}
	if unlisted != nil {
		results.Add(krm.Info, fmt.Errorf("it does not list %s, whose objects are therefore not deployed", diag.Some(slices.Compact(unlisted), ", ")))
	}
	return slices.Sorted(maps.Keys(disk.read)), results
}

func isDeployable(o *krm.Object) bool { return !o.IsLocalConfig() && !o.Is(krm.Kptfile()) }

func isKustomization(file string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(file))
}

func run(disk *memoryDisk) (built []*krm.Object, err error) {
	building.Lock()
	defer building.Unlock()
	defer func() {
		if cause := recover(); cause != nil { // which is how kustomize takes a comma in a name or a namespace
			err = fmt.Errorf("%v; check the names and the namespaces in it", cause)
		}
	}()
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(disk, top)
	if disk.refusal != nil { // which kustomize would bury in what it tries next
		return nil, disk.refusal
	}
	if err != nil {
		return nil, errors.New(shorten(err.Error()))
	}
	text, err := resources.AsYaml()
	if err != nil {
		return nil, err
	}
	return krm.Parse("kustomize's output", text)
}

// shorten leaves out what kustomize says of each base that it first tried to read as a file, and where the disk is.
func shorten(message string) string {
	firstTry := regexp.MustCompile(`accumulating resources: accumulation err='[^:]*: '[^']*' must resolve to a file': recursed accumulation of path '([^']*)': `)
	return strings.NewReplacer(top+"/", "", top, ".").Replace(firstTry.ReplaceAllString(message, "in $1: "))
}

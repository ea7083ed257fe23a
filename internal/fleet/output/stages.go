package output

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/hooks"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// kustomizations returns one for each stage of a package. They leave the Namespaces to the cluster's, so a Namespace
// that shares a file with other objects gets a file of its own.
func kustomizations(pkg *gitops.Package) []*krm.Object {
	var files []string
	for _, o := range pkg.Objects {
		if !o.Is(layout.NamespaceType()) {
			files = append(files, o.Path)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	for _, o := range pkg.Objects {
		if _, shared := slices.BinarySearch(files, o.Path); shared && o.Is(layout.NamespaceType()) {
			o.Path = "namespace_" + krm.FileName(o.Name()) + ".yaml"
		}
	}
	stages, resources := pkg.Summary.Stages(), map[hooks.Stage][]string{}
	for _, file := range files {
		stage := hooks.StageOf(file)
		if !slices.Contains(stages, stage) { // without a GitOps tool, such a folder is like any other
			stage = hooks.Stage{}
		}
		resources[stage] = append(resources[stage], strings.TrimPrefix(file, stage.Dir()+"/"))
	}
	var lists []*krm.Object
	for _, stage := range stages {
		lists = append(lists, gitops.Kustomization(pkg.Name, stage.Dir(), resources[stage], pkg.Patches[stage]...))
	}
	return lists
}

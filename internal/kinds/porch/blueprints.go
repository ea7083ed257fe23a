package porch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Blueprints is the packages under blueprints/, by their folder below it.
type Blueprints map[string]*krm.Package

// BlueprintsIn picks the blueprints from a fleet's packages.
func BlueprintsIn(packages []*krm.Package) Blueprints {
	blueprints := Blueprints{}
	for _, pkg := range packages {
		if name, ok := strings.CutPrefix(pkg.Dir, layout.Blueprints+"/"); ok {
			blueprints[name] = pkg
		}
	}
	return blueprints
}

// Pinned returns <package>@<workspace>, or nil.
func (b Blueprints) Pinned(up Upstream) *krm.Package { return b[up.Package+"@"+up.Workspace] }

// Find returns <package>@<workspace> if there is one, else <package>, else nil.
func (b Blueprints) Find(up Upstream) *krm.Package { return cmp.Or(b.Pinned(up), b[up.Package]) }

// Lacks ends the message about a blueprint's folder that is missing.
func (b Blueprints) Lacks(name string) string {
	return fmt.Sprintf("%s/ has only %v; put the package, with its Kptfile, into %[1]s/%[3]s", layout.Blueprints, slices.Sorted(maps.Keys(b)), name)
}

// Doubt ends an error if the folder without a revision is used, and probably is not the revision that was asked for.
// Beside upf@v2, the folder upf can well be v1 or the main branch, but hardly v7.
func (b Blueprints) Doubt(up Upstream) string {
	if b.Pinned(up) != nil || slices.Contains([]string{"", "main", "master"}, up.Workspace) {
		return ""
	}
	var revisions []string
	for name := range b {
		if revision, ok := strings.CutPrefix(name, up.Package+"@"); ok && !strings.Contains(revision, "/") {
			revisions = append(revisions, revision)
		}
	}
	mayBeOlder := func(revision string) bool { return semver.Compare(revision, up.Workspace) <= 0 }
	if revisions == nil || semver.IsValid(up.Workspace) && !slices.ContainsFunc(revisions, mayBeOlder) {
		return ""
	}
	slices.Sort(revisions)
	return fmt.Sprintf("and %s/ has the revisions %v, so the folder %s is hardly the one; correct the revision, or rename that folder to %[3]s@%s",
		layout.Blueprints, revisions, up.Package, up.Workspace)
}

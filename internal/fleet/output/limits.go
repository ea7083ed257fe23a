package output

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/lib/krm"
)

// These checks are for what Porch v1.5.7 was seen to refuse or to get wrong.

// numbered matches the workspaces that Porch gives a revision number. It tells an upgrade by that number alone.
var numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v?[0-9]+$`) })

// checkVariant refuses a variant that Porch could not act on. old is the one that an earlier run wrote, or nil.
func (out Variants) checkVariant(p *place.Placement, old *krm.Object) error {
	switch {
	case p.ByRevision:
		return p.From.Errorf("spec.upstream.revision", "is ignored by Porch, which would take the branch main; write workspaceName: %s", p.Written.Upstream.Workspace)
	case strings.Contains(p.Cluster, "."):
		return p.From.Errorf("", "puts a package into the cluster %s, and Porch allows no dot in a Repository's name; "+
			"take the dot out of the WorkloadCluster's metadata.name and spec.clusterName, and if it has a plan, run once with --rename=%[1]s:%[2]s",
			p.Cluster, strings.ReplaceAll(p.Cluster, ".", "-"))
	case strings.Contains(p.Package, "."):
		return p.From.Errorf("", "gives the package %s, and Porch allows no dot in a package's name; rename it", p.Package)
	case old == nil && p.IsGenerated():
		check, _ := out.clones.LoadOrStore(p.Blueprint, sync.OnceValue(func() error { return out.checkClone(p) }))
		return check.(func() error)()
	case old == nil:
		return nil
	}
	was := porch.ReadUpstream(old.Get("spec", "upstream")).Workspace
	if was != p.Upstream.Workspace && !numbered().MatchString(was) && !numbered().MatchString(p.Upstream.Workspace) {
		return p.From.Errorf("", "moves the blueprint %s from %s to %s, and Porch would stay on %[2]s without a word, since it upgrades only by revision number; "+
			"publish the blueprint under a tag such as %[1]s/v2, and ask for that", p.Upstream.Package, was, p.Upstream.Workspace)
	}
	return nil
}

// checkClone renders a blueprint as Porch does when it clones it: with nothing injected, and none of the context's keys.
// Porch makes no draft if that fails.
func (out Variants) checkClone(p *place.Placement) error {
	list := out.Renderer.Expander.Expand(&porch.Variant{Name: p.Name, Cluster: p.Cluster, Package: p.Package}, p.Blueprint, false)
	top := list.Packages()[0]
	top.Context().Get("data").Set(krm.Map())
	nephio.SetContext(top, map[string]string{"name": p.Package, "package-path": p.Package})
	lenient := *out.Renderer
	lenient.Host.RequireReady = false
	_, results := lenient.Render(list, p, nil, nil)
	for _, result := range results {
		if result.Severity == krm.Error {
			return p.Blueprint.Kptfile.Errorf("fails on Porch's first render, which comes before any value is in the package context or is injected, and so would get no draft; "+
				"let the step work without them: %s", result.Within(p.Dir()))
		}
	}
	return nil
}

func (out Variants) warnOfLimits(entries []*Entry) {
	var unnumbered []string
	for _, e := range entries {
		if workspace := e.Upstream.Workspace; workspace != "" && workspace != "main" && !numbered().MatchString(workspace) {
			unnumbered = append(unnumbered, e.Upstream.Package+"/"+workspace)
		}
		if e.IsGenerated() {
			continue
		}
		lost := blueprintContext(e.Placement)
		maps.DeleteFunc(lost, func(key, _ string) bool {
			_, isSet := e.Placement.Written.Context[key]
			return isSet
		})
		if len(lost) > 0 {
			out.results.Fail(e.From.Errorf("spec.packageContext.data", "lacks the blueprint's keys %s, which Porch drops when it clones; add them",
				diag.List(slices.Collect(maps.Keys(lost)))))
		}
	}
	if unnumbered != nil {
		out.results.Warnf("Porch gives no revision number to %s, and so cannot upgrade from it; tag blueprints v1, v2 and so on", diag.List(unnumbered))
	}
}

package place

import (
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Check reports each placement that has no blueprint, or no folder of its own.
func (f *Fleet) Check(c *function.Context, placements []*Placement) {
	var rivals sharedErrors
	defer rivals.report(c)
	for i, p := range placements {
		if i > 0 && placements[i-1].Dir() == p.Dir() {
			field := "spec"
			if p.Set != "" {
				field = "spec.targets"
			}
			rivals.add(p, p.From.Errorf(field, "puts a package %s into a cluster, and so does %s; rename or remove one", p.Package, placements[i-1].From))
		}
		if p.Blueprint == nil {
			c.Fail(p.From.Errorf("", "needs the blueprint %s for %s, and %s", p.Upstream.Package, p.Package, f.layout.Blueprints.Lacks(p.Upstream.Package)))
		} else if doubt := f.layout.Blueprints.Doubt(p.Upstream); doubt != "" && p.App == nil && p.Chart == "" {
			c.Fail(p.From.Errorf("", "asks for the revision %s of the blueprint %s, %s", p.Upstream.Workspace, p.Upstream.Package, doubt))
		}
	}
}

// CheckTargets catches a variant that would put one cluster's addresses into another's folder, and a cluster that gets
// nothing. handKept holds the packages that people maintain.
func (f *Fleet) CheckTargets(c *function.Context, placements []*Placement, expander *porch.Expander, handKept []*krm.Package) {
	served := map[string]bool{}
	for _, p := range f.Disabled {
		served[p.Cluster] = true
	}
	for _, p := range placements {
		served[p.Cluster] = true
		if p.Topology != "" || p.App != nil {
			continue
		}
		injected := expander.Selected(p.Variant, nephio.WorkloadCluster.Type())
		if injected == nil {
			warnOfMissingInjector(c, p)
			continue
		}
		served[injected.Name()] = true
		if f.byName[p.Cluster] != nil && injected.Name() != p.Cluster {
			c.Fail(p.From.Errorf("spec.injectors", "selects the WorkloadCluster %s, and spec.downstream.repo is cluster %s; make them the same", injected.Name(), p.Cluster))
		}
	}
	for _, pkg := range handKept {
		served[workloadcluster.SiteOf(pkg)] = true
	}
	var idle []string
	for _, cluster := range f.Clusters {
		if !served[cluster.Name] && !served[cluster.Site] {
			idle = append(idle, cluster.Name)
		}
	}
	if idle != nil {
		c.Warnf("no instance selects the WorkloadCluster %s, so nothing is generated there; if that is not meant, check the labels", diag.Some(idle, ", "))
	}
}

// warnOfMissingInjector tells a set why its package will not be ready, which the package itself cannot know.
func warnOfMissingInjector(c *function.Context, p *Placement) {
	isRequired := func(point *krm.Object) bool { return point.Annotation(nephio.InjectionPointKey) == "required" }
	if p.Set != "" && p.Blueprint != nil && slices.ContainsFunc(nephio.WorkloadCluster.In(p.Blueprint), isRequired) {
		c.Warn(p.From.Errorf("spec.targets", "injects no WorkloadCluster, and %s needs one; add {nameExpr: repository.name} to template.injectors", p.Blueprint.Dir))
	}
}

// CheckSiteSettings catches a mistyped site setting, which no function would ever read.
func (f *Fleet) CheckSiteSettings(c *function.Context, runner pipeline.Runner) {
	isSiteSetting := func(name, key string) bool {
		step, _ := runner.Function(name)
		if name == nodelinks.Name { // whose nodeSelector can be a map, which gives a value for each of its keys
			key, _, _ = strings.Cut(key, ".")
		}
		setting, _ := step.Setting(key)
		return setting.Site || name == nf.NetworksPrefix || name+"."+key == helm.APIVersionsKey
	}
	for _, cluster := range f.Clusters {
		for _, contextKey := range slices.Sorted(maps.Keys(cluster.Settings)) {
			if name, key, _ := strings.Cut(contextKey, "."); !isSiteSetting(name, key) {
				report := c.Warn // a program of the user's own may read it
				if _, known := runner.Function(name); known || pipeline.ResemblesOwn(name) {
					report = c.Fail
				}
				report(cluster.From.Errorf("metadata.annotations", "has %s.specialize.krm/%s, which is no built-in function's site setting; check its spelling", name, key))
			}
		}
	}
	f.warnOfSpellings(c)
	for _, o := range f.Overrides {
		for _, contextKey := range o.Keys() {
			name, key, dotted := strings.Cut(contextKey, ".")
			if dotted && pipeline.IsOwn(name) && !isSiteSetting(name, key) && contextKey != override.CapacityKey {
				c.Fail(o.From.Errorf("spec.values", "has %s, and %s has no site setting %s; check its spelling", contextKey, name, key))
			}
		}
	}
}

// warnOfSpellings tells of values whose names differ only in case, once for each spelling.
func (f *Fleet) warnOfSpellings(c *function.Context) {
	firstUser, firstSpelling := map[string]*override.Override{}, map[string]string{}
	for _, o := range f.Overrides {
		for _, key := range o.Keys() {
			if firstUser[key] != nil {
				continue
			}
			firstUser[key] = o
			if other, known := firstSpelling[strings.ToLower(key)]; known {
				c.Warn(o.From.Errorf("spec.values", "has %s, and %s has %s; if they are the same value, use one spelling", key, firstUser[other].From, other))
			} else {
				firstSpelling[strings.ToLower(key)] = key
			}
		}
	}
}

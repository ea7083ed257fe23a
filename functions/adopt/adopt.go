// Package adopt makes a Nephio blueprint run on this project's functions under kpt and Porch.
package adopt

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	Registry string `key:"registry" help:"Where the images were pushed, such as registry.example.org/team"`
	Tag      string `key:"tag" default:"latest" help:"The images' tag"`
	Exec     bool   `key:"exec" help:"Call the specialize binary instead of images; Porch never allows that"`
}

// localRegistry is where a container engine keeps images that were loaded from a tarball.
const localRegistry = "localhost"

// Function returns adopt. It rewrites the pipeline steps that name any of the given functions.
func Function(steps []function.Function) function.Function {
	runner := pipeline.NewRunner(steps)
	info := function.Info{
		Name: "adopt", Summary: "Swap a Nephio blueprint's pipeline steps for ours, for kpt and Porch", Doc: doc, SeesBlueprints: true,
		Example: "specialize adopt fleet -- registry=registry.example.org/team tag=v0.1.0",
	}
	return function.New(info, func(c *function.Call[settings]) error {
		s := c.Settings
		if strings.ContainsAny(s.Registry+s.Tag, " \t\n@") || strings.Contains(s.Registry, "://") || s.Tag == "" || s.Exec && s.Registry != "" {
			return errBadSettings(s)
		}
		if items := c.List.Items(); len(items) > 0 && len(c.List.Of(krm.Kptfile())) == 0 {
			return nephio.ErrNoKptfile(items[0])
		}
		isFleet := function.IsFleet(c.List.Items())
		for _, pkg := range c.List.Packages() {
			if pkg.Kptfile == nil {
				continue
			}
			takesPatches := isBlueprint(pkg, isFleet)
			if takesPatches {
				patch.AddSteps(pkg.Kptfile)
			}
			isSpecialized := swapSteps(c, runner, pkg.Kptfile) && !siteplan.IsRoot(pkg.Kptfile)
			if isSpecialized {
				pkg.AddGate(nephio.ReadinessGate)
			}
			if isSpecialized || takesPatches {
				addSlicePoint(pkg)
			}
		}
		return nil
	})
}

// isBlueprint reports whether sites are cloned from the package itself, and not from one above it.
func isBlueprint(pkg *krm.Package, inFleet bool) bool {
	isOutermost := pkg.Parent == nil || pkg.Parent.Kptfile == nil
	if inFleet {
		return layout.Holds(layout.Blueprints, pkg.Dir) && !layout.Holds(layout.Blueprints, pkg.Parent.Dir)
	}
	return isOutermost && !layout.IsGenerated(pkg) && !siteplan.IsRoot(pkg.Kptfile)
}

func errBadSettings(s settings) error {
	return fmt.Errorf("registry=%q and tag=%q do not make an image's name; give a host and path without a scheme and a plain tag, "+
		"or exec=true and no registry", s.Registry, s.Tag)
}

// swapSteps reports whether the pipeline has `all`.
func swapSteps(c *function.Call[settings], runner pipeline.Runner, kptfile *krm.Object) (hasAll bool) {
	for _, list := range []string{"mutators", "validators"} {
		kptfile.Get("pipeline", list).DeleteItems(func(step krm.Field) bool {
			call := pipeline.Identify(step)
			if _, known := runner.Function(call.Function); !known || call.Bare && list == "validators" {
				return false
			}
			if call.Nephio && hasAll {
				return true
			}
			hasAll = hasAll || call.Function == pipeline.All
			point(c, step, call)
			return false
		})
	}
	return hasAll
}

// point makes a step call our function. An image gets no arguments, so a step's own become its configMap.
func point(c *function.Call[settings], step krm.Field, call pipeline.Call) {
	s := c.Settings
	if call.Nephio {
		for _, key := range []string{"configPath", "configMap", "selectors", "exclude"} {
			step.Delete(key)
		}
	}
	step.Delete("tag")
	if s.Exec {
		if step.Get("image").Exists() {
			step.Rename("image", "exec")
			step.Get("exec").Set(krm.Str("specialize " + call.Function))
		}
		return
	}
	if len(call.Args) > 0 && step.Get("configPath").Exists() {
		step.Failf("has arguments beside its configPath, and an image gets none; move them into that file")
	}
	for _, key := range slices.Sorted(maps.Keys(call.Args)) {
		step.Get("configMap", key).Set(krm.Str(call.Args[key]))
	}
	if s.Registry == "" {
		s.Registry = localRegistry
		c.Warnf("no registry is given, so the images are named under %s/, where `make images` puts them for a local engine; "+
			"for Porch, push them and run again with registry=<host/path>", localRegistry)
	}
	step.Rename("exec", "image")
	step.Get("image").Set(krm.Str(strings.TrimSuffix(s.Registry, "/") + "/" + function.ImagePrefix + call.Function + ":" + s.Tag))
}

func addSlicePoint(pkg *krm.Package) {
	if siteplan.Place(pkg) != nil {
		return
	}
	o := krm.New(siteplan.Type(), "site-plan").SetAnnotation(krm.LocalConfig, "true").SetAnnotation(nephio.InjectionPointKey, "required")
	o.Path = "site-plan.yaml"
	o.Get("spec", "cluster").Set(krm.Str("example"))
	pkg.Add(o)
}

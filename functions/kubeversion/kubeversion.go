// Package kubeversion fits a package to the Kubernetes version of its cluster, and keeps its behaviour.
//
// The main rules are tables: apis.go (which versions each release serves), fields.go (what older servers drop), marks.go
// (labels and annotations), retired.go (feature gates), and typetable.txt with required.go (every type's fields).
// The other files apply them, or hold the rules for one family
// of kinds.
package kubeversion

import (
	"cmp"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

const (
	targetKnown = "KubeVersionKnown"
	noTarget    = "kube-version has no target; pass target=1.34, or annotate the site's WorkloadCluster with kube-version.specialize.krm/target"
)

type settings struct {
	Target       *release `key:"target" help:"The cluster's version, such as 1.25, v1.25.3 or 1.29.4-gke.100" site:"true"`
	Mode         string   `key:"mode" help:"Convert the package, or only fail if it does not fit" enum:"convert|check" default:"convert"`
	SideEffects  string   `key:"sideEffects" help:"The side effects of v1beta1 webhooks that do not declare theirs" enum:"None|NoneOnDryRun"`
	EnabledAPIs  []string `key:"enabledAPIs" help:"Alpha and beta API versions that the cluster turns on, such as resource.k8s.io/v1beta1" site:"true"`
	FeatureGates []string `key:"featureGates" help:"Feature gates that the cluster turns on, such as SidecarContainers" site:"true"`
	Validation   string   `key:"validation" help:"Whether an unknown field or a missing required one is an error, a warning or not looked for" enum:"strict|warn|off" default:"strict" site:"true"`
	workload.Settings
}

// Function returns kube-version.
func Function() function.Function {
	info := function.Info{
		Name: "kube-version", Summary: "Fit a package to a Kubernetes version", Doc: doc, Claims: function.MakesNoClaims,
		Example: "helm template shop | specialize kube-version -- target=1.34",
	}
	return function.New(info, run)
}

func run(c *function.Call[settings]) error {
	var results krm.Results
	packages := c.List.Packages()
	for _, pkg := range packages {
		s, err := c.SettingsFor(pkg)
		switch {
		case err != nil:
			results.Add(krm.Error, err)
		case s.Target != nil:
			results = append(results, fitPackage(pkg, s)...)
		case pkg.Kptfile != nil && (c.Host.Pipeline || isStepOf(pkg.Kptfile)):
			// A blueprint is rendered before it has a site, so it waits rather than fails.
			results.Add(krm.Warning, pkg.Kptfile.Errorf(noTarget))
			if !s.checking() {
				pkg.AddGate(targetKnown)
				pkg.Conditions().Set(krm.Condition{Type: targetKnown, Reason: "NoTarget", Message: noTarget})
			}
		case len(packages) == 1:
			return errors.New(noTarget)
		case slices.ContainsFunc(pkg.Items(), func(o *krm.Object) bool { return isBuiltIn(o.Type().Group()) && !o.IsLocalConfig() }):
			results.Add(krm.Error, &krm.Problem{Package: cmp.Or(pkg.Dir, "."), Detail: noTarget})
		}
	}
	if results.Failed() { // nothing is written, so notes of what was converted would mislead
		results = slices.DeleteFunc(results, func(r krm.Result) bool { return r.Severity == krm.Info })
	}
	c.Report(results)
	return nil
}

// isStepOf reports whether a package's own pipeline runs this function, which not every host can tell.
func isStepOf(kptfile *krm.Object) bool {
	steps := slices.Concat(kptfile.Get("pipeline", "mutators").Items(), kptfile.Get("pipeline", "validators").Items())
	return slices.ContainsFunc(steps, func(step krm.Field) bool {
		return strings.Contains(step.Get("image").Text()+step.Get("exec").Text(), "kube-version")
	})
}

func fitPackage(pkg *krm.Package, s settings) krm.Results {
	items := pkg.Items()
	fittings := make([]fitting, len(items))
	whole := &fitting{settings: &s, target: *s.Target}
	whole.reportReach()
	s.Kinds.CheckTypes(items)
	patches := patchFiles(pkg)
	whole.results.Add(krm.Error, krm.EachObject(items, func(i int, o *krm.Object) {
		fittings[i] = fitting{settings: &s, target: *s.Target, patches: patches}
		fittings[i].fit(o)
	}))
	fittings = slices.DeleteFunc(fittings, func(f fitting) bool { return f.object == nil })
	slices.SortStableFunc(fittings, func(a, b fitting) int {
		return cmp.Or(strings.Compare(a.object.Path, b.object.Path), strings.Compare(a.id.Kind, b.id.Kind),
			strings.Compare(a.id.Namespace, b.id.Namespace), strings.Compare(a.id.Name, b.id.Name), strings.Compare(a.id.APIVersion, b.id.APIVersion))
	})
	fitConfigMaps(fittings)
	for _, added := range grantLocks(fittings) {
		if !s.checking() {
			pkg.Add(added)
		}
	}
	results := whole.results
	for _, f := range fittings {
		if s.checking() {
			results.Add(krm.Error, f.object.Err()) // a copy's faults are not the list's
		}
		results = append(results, f.results...)
	}
	if pkg.Kptfile != nil && !s.checking() {
		if _, waited := pkg.Conditions().Get(targetKnown); waited {
			pkg.Conditions().Set(krm.Condition{Type: targetKnown, True: true, Reason: "Fitted", Message: "fitted to Kubernetes " + s.Target.String()})
		}
	}
	return results
}

func (s *settings) checking() bool { return s.Mode == "check" }

// turnsOn reports whether a list in the form of --feature-gates or --runtime-config turns a name on.
func turnsOn(list []string, name string) bool {
	return slices.Contains(list, name) || slices.Contains(list, name+"=true")
}

// Package pipeline runs Kptfiles' pipelines. It runs built-in functions itself, and asks the driver to run any other step.
package pipeline

import (
	"errors"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Runner knows the functions that a step may name.
type Runner struct {
	functions map[string]function.Function
	// inOrder holds the same functions, in the order in which they were given.
	inOrder []function.Function
}

// NewRunner returns a runner for the given functions, among which must be `all`.
func NewRunner(functions []function.Function) Runner {
	r := Runner{functions: map[string]function.Function{}, inOrder: functions}
	for _, f := range functions {
		r.functions[f.Name] = f
	}
	return r
}

// Function returns a function by its name.
func (r Runner) Function(name string) (function.Function, bool) {
	f, ok := r.functions[name]
	return f, ok
}

// Plan holds the steps of every package in a list, in three phases: before `all`, `all`, and after it.
type Plan struct {
	Runner
	// Host is given to every step.
	Host function.Host
	// Args is given to `all`, and to the top package's steps as far as they have such settings.
	Args map[string]string
	// Blueprint is the package that the list was cloned from, or nil if it is rendered where it lies.
	Blueprint *krm.Package
	// Variant is what placed that clone, if it has steps of its own.
	Variant diag.Origin
	// HasAll is true if some pipeline has `all`, or Nephio's steps. HasNephio is true for the second.
	HasAll, HasNephio bool
	// IsChart is true if the blueprint is a Helm chart, whose objects the caller adds.
	IsChart bool
	// Charts is given to the steps that render a chart, and Installed is what they have rendered so far.
	Charts    helm.Site
	Installed []helm.Installed

	list                *krm.List
	before, alls, after []step
	interleaved         bool
}

type step struct {
	krm.Field
	Call
	kptfile   *krm.Object
	validator bool
	means     means
	// betweenAllSteps is true if its pipeline has a step for `all` before it, and another after it.
	betweenAllSteps bool
}

// Plan reads the pipelines, children first.
func (r Runner) Plan(list *krm.List) (*Plan, error) {
	p := &Plan{Runner: r, list: list}
	var errs []error
	var visit func(*krm.Package)
	visit = func(pkg *krm.Package) {
		for _, c := range pkg.Children {
			visit(c)
		}
		if pkg.Kptfile != nil {
			errs = append(errs, p.read(pkg.Kptfile))
		}
	}
	visit(list.Packages()[0])
	return p, errors.Join(errs...)
}

func (p *Plan) read(kptfile *krm.Object) error {
	var errs []error
	phase, afterBefore := &p.before, len(p.after)
	kptfile.Get("pipeline").Only("mutators", "validators")
	for _, list := range []string{"mutators", "validators"} {
		for _, item := range kptfile.Get("pipeline", list).Items() {
			checkFields(item)
			s := step{Field: item, Call: Identify(item), kptfile: kptfile, validator: list == "validators"}
			if s.validator && s.Bare {
				s.Call = Call{} // to run our function in the place of somebody's check would switch that check off
			}
			if s.Function == "render" {
				s.Function = All // the rest of what it would do is under way
			}
			if _, known := p.functions[s.Function]; !known {
				var err error
				s.means, err = s.outsideMeans()
				s.Bare = false
				errs = append(errs, err)
			}
			switch {
			case s.validator:
				p.after = append(p.after, s)
			case PatchStage(item) == "after": // which a fleet runs after `all` even if the pipeline has no step for that
				phase = &p.after
				p.after = append(p.after, s)
			case s.Function == All:
				for i := afterBefore; i < len(p.after); i++ {
					p.after[i].betweenAllSteps = true
				}
				p.interleaved = p.interleaved || len(p.after) > afterBefore
				p.HasAll, p.HasNephio, phase = true, p.HasNephio || s.Nephio, &p.after
				if !s.Nephio {
					p.alls = append(p.alls, s)
				}
			default:
				*phase = append(*phase, s)
			}
		}
	}
	return errors.Join(errs...)
}

// HasSteps reports whether any pipeline has a step.
func (p *Plan) HasSteps() bool { return p.HasAll || len(p.before)+len(p.after) > 0 }

// ReadsPrevious reports whether some step may look at the package as it was last generated.
func (p *Plan) ReadsPrevious() bool {
	return slices.ContainsFunc(slices.Concat(p.before, p.after), func(s step) bool {
		return s.means == builtIn && !p.functions[s.Function].Stateless
	})
}

// Before runs the steps that come before `all`.
func (p *Plan) Before() krm.Results {
	if refusals := p.checkAllowed(); refusals.Failed() {
		return refusals
	}
	return p.run(p.before, false)
}

// Finish runs `all` over every package if HasAll is set, then the steps after it, and then the validators.
func (p *Plan) Finish() krm.Results {
	// What the later steps do may matter to `all`: to its peers' copies, or where Nephio's steps stand around them.
	// A second round then gives what a second render would.
	rounds := [][]step{p.after}
	if slices.ContainsFunc(p.after, func(s step) bool { return !s.validator }) &&
		(p.interleaved || len(p.list.Of(krm.Kptfile())) > 1 && len(nephio.Dependency.In(p.list)) > 0) {
		rounds = p.inTwoRounds(p.after)
	}
	var results krm.Results
	for _, steps := range rounds {
		if p.HasAll {
			results = append(results, p.runAll()...)
		}
		if !results.Failed() {
			results = append(results, p.blameUnansweredClaims(p.run(steps, false))...)
		}
		if results.Failed() {
			return results
		}
	}
	return append(results, p.run(p.after, true)...)
}

// inTwoRounds puts the steps into both rounds, except those that might do their work twice, such as a script that adds a
// container. Such a step runs on its own side of the last step for `all`, and the steps after it wait for it.
func (p *Plan) inTwoRounds(steps []step) [][]step {
	var first, second []step
	waits := map[*krm.Object]bool{}
	for _, s := range steps {
		once := s.means != builtIn || p.functions[s.Function].RunsOnce
		waits[s.kptfile] = waits[s.kptfile] || once && !s.betweenAllSteps
		if !waits[s.kptfile] {
			first = append(first, s)
		}
		if !once || !s.betweenAllSteps {
			second = append(second, s)
		}
	}
	return [][]step{first, second}
}

func (p *Plan) packages() map[*krm.Object]*krm.Package {
	byKptfile := map[*krm.Object]*krm.Package{}
	for _, pkg := range p.list.Packages() {
		byKptfile[pkg.Kptfile] = pkg
	}
	return byKptfile
}

// run runs the mutators or the validators among the steps. Each package's steps share one view of its tree.
func (p *Plan) run(steps []step, validators bool) (results krm.Results) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.validator != validators })
	var packages map[*krm.Object]*krm.Package
	for len(steps) > 0 && !results.Failed() {
		kptfile, n := steps[0].kptfile, 1
		for n < len(steps) && steps[n].kptfile == kptfile {
			n++
		}
		if pkg := packages[kptfile]; pkg == nil || len(pkg.Children) > 0 { // the children's steps may have added objects
			packages = p.packages()
		}
		if pkg := packages[kptfile]; pkg != nil {
			p.list.View(pkg.Dir, pkg.Tree(), func(view *krm.List) {
				for _, s := range steps[:n] {
					if !results.Failed() {
						results.Add(krm.Warning, s.warning())
						results = append(results, p.runStep(s, view, pkg)...)
					}
				}
			})
		}
		steps = steps[n:]
	}
	return results
}

func (p *Plan) runStep(s step, list *krm.List, pkg *krm.Package) (results krm.Results) {
	top := pkg.Parent == nil
	config, err := p.configOf(s, list.Packages()[0])
	if err != nil {
		results.Add(krm.Error, err)
		return results
	}
	if s.Get("configMap").Exists() && (s.means != builtIn || p.functions[s.Function].Replaces != "") {
		config.NameFields(inlineFieldName)
	}
	items := list.Items()
	if s.narrows() {
		items = slices.DeleteFunc(slices.Clone(items), func(o *krm.Object) bool { return !selects(s.Field, o) })
	}
	if s.means != builtIn {
		return p.attribute(s, p.runOutside(s, list, items, config))
	}

	f := p.functions[s.Function]
	in := function.Input{Config: config, Args: s.Args, Host: function.Host{Pipeline: true}}
	in.Args, err = f.Given(in)
	if err != nil {
		results.Add(krm.Error, s.Errorf("cannot run: %v", err))
		return results
	}
	in.Host = p.Host
	for key, value := range p.Args {
		if _, has := f.Setting(key); has && top {
			in.Args[key] = value
		}
	}
	in.Host.Directory = in.Host.Directory && top
	if f.ValueKeys != nil { // it cannot read the context if that is not selected, or is a parent's
		maps.Copy(in.Args, function.OverriddenValues(pkg))
	}

	if s.movesEverything(in) {
		defer p.keepOtherNamespaces()()
	}
	if s.validator { // whose edits are thrown away
		items = Clones(items)
		results = f.Run(krm.NewList(list.Dir, items...), in)
	} else {
		list.View(list.Dir, items, func(view *krm.List) { results = f.Run(view, in) })
	}
	if f.Replaces != "" { // the catalog's functions do not name the step themselves
		return p.attribute(s, results)
	}
	return results
}

// Clones returns a copy of each object.
func Clones(objects []*krm.Object) []*krm.Object {
	clones := make([]*krm.Object, len(objects))
	for i, o := range objects {
		clones[i] = o.Clone()
	}
	return clones
}

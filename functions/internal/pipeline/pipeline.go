// Package pipeline runs Kptfiles' pipelines with functions that are built in, and starts no process.
package pipeline

import (
	"cmp"
	"errors"
	"slices"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Runner knows the functions that a step may name.
type Runner struct{ functions map[string]function.Function }

// NewRunner returns a runner for the given functions, among which must be `all`.
func NewRunner(functions []function.Function) Runner {
	r := Runner{functions: map[string]function.Function{}}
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

// Plan is the steps of every package in a list, in three phases: before `all`, `all`, and after it.
type Plan struct {
	Runner
	// Host is given to every step.
	Host function.Host
	// Args is given to `all`, and to the top package's steps as far as they have such settings.
	Args map[string]string
	// HasAll is true if some pipeline has `all`, or Nephio's steps. HasNephio is true for the second.
	HasAll, HasNephio bool

	list                *krm.List
	before, alls, after []step
	interleaved         bool
}

type step struct {
	krm.Field
	Call
	kptfile   *krm.Object
	validator bool
}

// Plan reads the pipelines, children first. A step that is not built in is an error.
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
			switch _, known := p.functions[s.Function]; {
			case !known:
				errs = append(errs, item.Errorf("(%s) is not a built-in function, and render starts no process; use `kpt fn render` for this package",
					cmp.Or(item.Get("image").Text(), item.Get("exec").Text(), "no image or exec")))
			case s.validator:
				p.after = append(p.after, s)
			case PatchStage(item) == "after": // which a fleet runs after `all` even if the pipeline has no step for that
				phase = &p.after
				p.after = append(p.after, s)
			case s.Function == All:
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
	return slices.ContainsFunc(slices.Concat(p.before, p.after), func(s step) bool { return !p.functions[s.Function].Stateless })
}

// Before runs the steps that come before `all`.
func (p *Plan) Before() krm.Results { return p.run(p.before, false) }

// Finish runs `all` over every package if HasAll is set, then the steps after it, and then the validators.
func (p *Plan) Finish() krm.Results {
	// What the later steps do may matter to `all`: to its peers' copies, or where Nephio's steps stand around them.
	// A second round then gives what a second render would.
	rounds := 1
	if slices.ContainsFunc(p.after, func(s step) bool { return !s.validator }) &&
		(p.interleaved || len(p.list.Of(krm.Kptfile())) > 1 && len(nephioapi.Dependency.In(p.list)) > 0) {
		rounds = 2
	}
	var results krm.Results
	for range rounds {
		if p.HasAll {
			if results = append(results, p.runAll()...); results.Failed() {
				return results
			}
		}
		if results = append(results, p.run(p.after, false)...); results.Failed() {
			return results
		}
	}
	return append(results, p.run(p.after, true)...)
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
						results = append(results, p.runStep(s, view, pkg.Parent == nil)...)
					}
				}
			})
		}
		steps = steps[n:]
	}
	return results
}

func (p *Plan) runStep(s step, list *krm.List, top bool) (results krm.Results) {
	f := p.functions[s.Function]
	config, err := configOf(s.Field, list.Packages()[0])
	in := function.Input{Config: config, Args: s.Args, Host: function.Host{Pipeline: true}}
	if err == nil {
		if in.Args, err = f.Given(in); err != nil {
			err = s.Errorf("cannot run: %v", err)
		}
	}
	if results.Add(krm.Error, err); err != nil {
		return results
	}
	in.Host = p.Host
	for key, value := range p.Args {
		if _, has := f.Setting(key); has && top {
			in.Args[key] = value
		}
	}
	in.Host.Directory = in.Host.Directory && top

	items := list.Items()
	if s.narrows() {
		items = slices.DeleteFunc(slices.Clone(items), func(o *krm.Object) bool { return !selects(s.Field, o) })
	}
	if s.validator { // whose edits are thrown away
		return f.Run(krm.NewList(list.Dir, Clones(items)...), in)
	}
	list.View(list.Dir, items, func(view *krm.List) { results = f.Run(view, in) })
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

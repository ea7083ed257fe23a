package pipeline

import (
	"maps"
	"slices"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// runAll gives `all` the settings that the Kptfiles have for it, with those of the top one last, and then the run's own.
func (p *Plan) runAll() (results krm.Results) {
	all, args := p.functions[All], map[string]string{}
	packages := p.packages()
	for _, s := range p.alls {
		config, err := p.configOf(s, packages[s.kptfile])
		var given map[string]string
		if err == nil {
			given, err = all.Given(function.Input{Config: config, Args: s.Args, Host: function.Host{Pipeline: true}})
		}
		if err != nil {
			results.Add(krm.Error, s.Errorf("cannot run: %v", err))
		}
		if packages[s.kptfile].Parent != nil {
			delete(given, "root") // which speaks of the top package
		}
		maps.Copy(args, given)
		results.Add(krm.Warning, s.warning())
	}
	if results.Failed() {
		return results
	}
	maps.Copy(args, p.Args)
	p.viewOfAll(func(view *krm.List) {
		results = append(results, all.Run(view, function.Input{Args: args, Host: p.Host})...)
	})
	return results
}

// Claim runs only the first part of `all`, which turns requirements into claims. Then it calls read for each package.
func (p *Plan) Claim(read func(*krm.Package)) (results krm.Results) {
	p.viewOfAll(func(view *krm.List) {
		for _, f := range p.inOrder {
			if f.Claims != function.ClaimsForRequirements {
				continue
			}
			results = f.Run(view, function.Input{})
			if results.Failed() {
				return
			}
		}
		eachWithKptfile(view, read)
	})
	return results
}

// AsAllSees calls read for each package, without the objects that are hidden from `all`.
func (p *Plan) AsAllSees(read func(*krm.Package)) {
	p.viewOfAll(func(view *krm.List) { eachWithKptfile(view, read) })
}

// eachWithKptfile passes over a package whose Kptfile a step's selectors hide, since `all` can do nothing for it.
func eachWithKptfile(view *krm.List, read func(*krm.Package)) {
	for _, pkg := range view.Packages() {
		if pkg.Kptfile != nil {
			read(pkg)
		}
	}
}

// viewOfAll calls do with the objects that `all` gets: those that no step for it excludes or fails to select.
func (p *Plan) viewOfAll(do func(view *krm.List)) {
	hidden := map[*krm.Object]bool{}
	var packages map[*krm.Object]*krm.Package
	for _, s := range p.alls {
		if !s.narrows() {
			continue
		}
		if packages == nil {
			packages = p.packages()
		}
		for _, o := range packages[s.kptfile].Tree() {
			hidden[o] = hidden[o] || !selects(s.Field, o)
		}
	}
	if len(hidden) == 0 {
		do(p.list)
		return
	}
	visible := slices.DeleteFunc(slices.Clone(p.list.Items()), func(o *krm.Object) bool { return hidden[o] })
	p.list.View(p.list.Dir, visible, do)
}

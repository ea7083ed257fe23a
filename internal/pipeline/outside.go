package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/pipeline/external"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// means is how a step is run.
type means int

const (
	builtIn means = iota
	byExec
	byContainer
	byHelm
)

// catalogRegistry is where kpt looks for an image whose name has no slash.
const catalogRegistry = "ghcr.io/kptdev/krm-functions-catalog/"

// outsideMeans returns how to run a step that is not built in.
func (s step) outsideMeans() (means, error) {
	image, command := s.Get("image").Text(), s.Get("exec").Text()
	switch {
	case (image == "") == (command == ""):
		return builtIn, s.Errorf("needs either an image or an exec; give one")
	case s.Function == helm.Image && image != "":
		return byHelm, nil
	case image != "":
		return byContainer, nil
	}
	if words, err := shlex.Split(command); err != nil || len(words) == 0 {
		return builtIn, s.Get("exec").Errorf("is %q, which is no command; close its quotes", command)
	}
	return byExec, nil
}

// checkAllowed returns an error for each step that needs a flag which was not given. It runs before the first step.
func (p *Plan) checkAllowed() (results krm.Results) {
	d := p.Host.Driver
	for _, s := range slices.Concat(p.before, p.after) {
		switch {
		case s.means == byExec && !d.AllowExec:
			results.Add(krm.Error, p.errorf(s, "is not a built-in function; if you trust it with this machine, run with --allow-exec"))
		case s.means == byContainer && !d.AllowContainers:
			results.Add(krm.Error, p.errorf(s, "is not a built-in function, and needs its own image; run with --allow-containers, "+
				"which uses podman or docker"))
		}
	}
	return results
}

// runOutside runs a step that is not built in. items holds the objects that the step selects.
func (p *Plan) runOutside(s step, list *krm.List, items []*krm.Object, config *krm.Object) (results krm.Results) {
	if s.means == byHelm {
		return p.runChart(s, list, config)
	}
	pkg, d := list.Packages()[0], p.Host.Driver
	files := p.filesOf(pkg)
	id := external.Step{Dir: files.Dir, Name: p.placeOf(s) + " " + s.title()}
	f := external.Function{Step: id, Memory: d.Memory, Start: func(input []byte) (driver.Output, error) {
		if s.means == byContainer {
			return d.Programs.Container(s.image(), input)
		}
		words, _ := shlex.Split(s.Get("exec").Text()) // outsideMeans has checked it
		return d.Programs.Exec(words, files.Dir, input)
	}}
	if p.Blueprint != nil {
		// A slice that has no injection point is only lent to `all`. It would make every site's input differ.
		isLent := func(o *krm.Object) bool { return o.Is(siteplan.Type()) && o.Annotation(nephio.InjectionPointKey) == "" }
		items = slices.DeleteFunc(slices.Clone(items), isLent)
	}
	list.View(list.Dir, items, func(view *krm.List) {
		if s.validator {
			results = f.Validate(view, config)
		} else {
			results = f.Mutate(view, config)
		}
	})
	return results
}

// image returns the whole name of the step's image, as kpt works it out.
func (s step) image() string {
	image := s.Get("image").Text()
	if !strings.Contains(image, "/") {
		image = catalogRegistry + image
	}
	if tag := s.Get("tag").Text(); tag != "" {
		name, _, _ := strings.Cut(image, "@")
		registry, last := path.Split(name)
		last, _, _ = strings.Cut(last, ":")
		return registry + last + ":" + tag
	}
	return image
}

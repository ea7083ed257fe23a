package pipeline

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// title is the step's image or command.
func (s step) title() string { return cmp.Or(s.Get("image").Text(), s.Get("exec").Text()) }

// placeOf returns the field in which a step was written, such as pipeline.mutators[1]. In a clone, other steps may have
// been put in front of it.
func (p *Plan) placeOf(s step) string {
	place := s.Path()
	if p.Blueprint == nil || path.Dir(s.kptfile.Path) != p.list.Dir {
		return place
	}
	list := "mutators"
	if s.validator {
		list = "validators"
	}
	for _, written := range p.Blueprint.Kptfile.Clone().Get("pipeline", list).Items() {
		if written.Equal(s.Copy()) {
			return written.Path()
		}
	}
	return place
}

// isFromVariant reports whether a variant or its set has put the step into the pipeline, by the name that Porch gives it.
func (p *Plan) isFromVariant(s step) bool {
	return p.Variant != diag.Origin{} && strings.HasPrefix(s.Get("name").Text(), "PackageVariant.")
}

// errorf returns an error that names a step by its place and its title. The text carries on from there.
func (p *Plan) errorf(s step, format string, args ...any) error {
	text := fmt.Sprintf(format, args...)
	if p.isFromVariant(s) {
		return &krm.Problem{Package: p.list.Dir, Detail: fmt.Sprintf("%s has a step (%s) that %s", p.Variant, s.title(), text)}
	}
	detail := "(" + s.title() + ") " + text
	return &krm.Problem{Object: s.kptfile.ID(), File: s.kptfile.Path, Field: p.placeOf(s), Detail: detail}
}

// attribute makes the results of a step name that step. Their paths become relative to the package, so that a result
// which many sites share can be told once.
func (p *Plan) attribute(s step, results krm.Results) (attributed krm.Results) {
	for _, r := range results {
		verb := "says"
		if r.Severity == krm.Error {
			verb = "fails"
		}
		attributed.Add(r.Severity, p.errorf(s, "%s: %s", verb, r.Within(path.Dir(s.kptfile.Path))))
	}
	return attributed
}

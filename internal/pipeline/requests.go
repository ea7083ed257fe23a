package pipeline

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
)

// requests is the annotations by which a workload asks something of a function.
var requests = [...]struct{ annotation, function string }{
	{"specialize.krm/keep-within", "hypernode"},
	{"specialize.krm/prefer-within", "hypernode"},
	{"specialize.krm/mnnvl", "mnnvl"},
	{"specialize.krm/rails", "rails"},
}

// Unanswered names each workload that asks for a function which no step runs. It would be deployed without what it needs.
func (p *Plan) Unanswered() error {
	var errs []error
	steps := slices.Concat(p.before, p.after)
	for _, r := range requests {
		if slices.ContainsFunc(steps, func(s step) bool { return s.Function == r.function }) {
			continue
		}
		for _, o := range workload.Annotated(p.list.Items(), r.annotation) {
			if field := o.Get("metadata", "annotations", r.annotation); field.Text() != "false" {
				errs = append(errs, field.Errorf("has no effect, since the pipeline has no step for it; add `specialize %s` to the blueprint's Kptfile", r.function))
			}
		}
	}
	return errors.Join(errs...)
}

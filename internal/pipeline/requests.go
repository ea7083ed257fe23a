package pipeline

import (
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/kinds/workload"
)

// Unanswered names each workload that asks for a function which no step runs. It would be deployed without what it needs.
func (p *Plan) Unanswered() error {
	var errs []error
	steps := slices.Concat(p.before, p.after)
	for _, f := range p.inOrder {
		if len(f.Requests) == 0 || slices.ContainsFunc(steps, func(s step) bool { return s.Function == f.Name }) {
			continue
		}
		for _, annotation := range f.Requests {
			for _, o := range workload.Annotated(p.list.Items(), annotation) {
				if field := o.Get("metadata", "annotations", annotation); field.Text() != "false" {
					errs = append(errs, field.Errorf("has no effect, since the pipeline has no step for it; add `specialize %s` to the blueprint's Kptfile", f.Name))
				}
			}
		}
	}
	return errors.Join(errs...)
}

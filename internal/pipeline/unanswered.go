package pipeline

import (
	"slices"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/lib/krm"
)

// blameUnansweredClaims is for the results of the steps after `all`. If one of them has failed while a claim has no
// answer, it has most likely missed that answer. So the claim's cause takes the place of the step's errors.
func (p *Plan) blameUnansweredClaims(results krm.Results) krm.Results {
	if !p.HasAll || !results.Failed() {
		return results
	}
	var causes krm.Results
	for _, pkg := range p.list.Packages() {
		if len(pkg.NotReady()) == 0 {
			continue
		}
		conditions := pkg.Conditions()
		for _, o := range pkg.Of(nephio.IPClaim.Type(), nephio.VLANClaim.Type(), nephio.Interface.Type(), nephio.DataNetwork.Type()) {
			if c, known := conditions.Get(string(nephio.RefOf(o))); known && !c.True {
				causes.Add(krm.Error, o.Errorf("has no answer, which a later step needs: %s", c.Message))
				break
			}
		}
	}
	if len(causes) == 0 {
		return results
	}
	return append(slices.DeleteFunc(results, func(r krm.Result) bool { return r.Severity == krm.Error }), causes...)
}

package pipeline

import (
	"slices"

	"github.com/specialize/specialize/lib/function"
)

// ForClaims returns a plan without the steps that cannot change what the packages claim. Reading a cluster's capture
// twice would double the time of a fleet's run.
func (p *Plan) ForClaims() *Plan {
	short := *p
	short.after = nil
	short.before = slices.Clone(p.before)
	for i, s := range slices.Backward(p.before) {
		claims := p.functions[s.Function].Claims
		if claims == function.MakesNoClaims {
			short.before = slices.Delete(short.before, i, i+1)
		} else if claims != function.ClaimsBySettings {
			break
		}
	}
	return &short
}

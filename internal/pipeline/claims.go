package pipeline

import "slices"

// fitters holds the functions that only fit objects to a cluster. They make no claim, and what they write leads to none.
var fitters = [...]string{"hypernode", "kube-version", "mnnvl", "node-template"}

// ForClaims returns a plan without the steps that cannot change what the packages claim. Reading a cluster's capture
// twice would double the time of a fleet's run.
func (p *Plan) ForClaims() *Plan {
	short := *p
	short.after = nil
	short.before = slices.Clone(p.before)
	for i, s := range slices.Backward(p.before) {
		if slices.Contains(fitters[:], s.Function) {
			short.before = slices.Delete(short.before, i, i+1)
		} else if s.Function != "rails" { // which claims by its settings alone
			break
		}
	}
	return &short
}

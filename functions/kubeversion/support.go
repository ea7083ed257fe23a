package kubeversion

// support says which releases have a feature: known is the first with it behind the gate, and since the first by default.
type support struct {
	known, since release
	gate         string
}

func (f *fitting) has(s support) bool {
	return f.target >= s.since || f.target >= s.known && turnsOn(f.FeatureGates, s.gate)
}

// otherWays ends a message's way out with the ways to get a feature that the target lacks.
func (f *fitting) otherWays(s support) (ways string) {
	if s.since != never {
		ways += ", or use a cluster of " + s.since.String() + " or later"
	}
	if f.target >= s.known {
		ways += ", or pass featureGates=" + s.gate + " if the cluster turns that on"
	}
	return ways
}

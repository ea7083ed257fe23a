package audit

import (
	"slices"

	"github.com/specialize/specialize/internal/ledger"
)

// checkNumbers finds the generated packages whose numbers their plans do not give them.
func checkNumbers(packages []*Package, plans []*ledger.Plan) (errs []error) {
	planned := map[string][]*ledger.Entry{}
	for _, p := range plans {
		planned[p.Cluster] = p.Numbers
	}
	for _, p := range packages {
		for _, n := range p.numbers {
			gives := func(e *ledger.Entry) bool {
				isHolder := e.Holder == n.Name || e.Holder == p.Name+"/"+n.Name
				return isHolder && !e.Retired && e.Network == n.Pool && int64(e.Range.First) == n.Value
			}
			if len(plans) > 0 && !slices.ContainsFunc(planned[p.Cluster], gives) {
				errs = append(errs, p.kptfile.Errorf("", "was generated with the number %d of %s as %s, which the plan of cluster %s does not give it; "+
					"run fleet, which makes them agree", n.Value, n.Pool, n.Name, p.Cluster))
			}
		}
	}
	return errs
}

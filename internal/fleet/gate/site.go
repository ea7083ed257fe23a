package gate

import (
	"path"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/apicheck"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Deployed is what one package deploys.
type Deployed struct {
	// Dir is its folder under sites/.
	Dir string
	// Version is its cluster's version of Kubernetes, or "" if the fleet does not say.
	Version string
	Objects []state.Object
}

// CheckSite returns an error for all that a cluster's API server would refuse among the objects of its packages.
// Where the cluster's version is not known, an object passes if some version takes it.
func CheckSite(api *apicheck.Checker, packages []Deployed) (results krm.Results) {
	var definitions []*krm.Object
	for _, p := range packages {
		for _, o := range p.Objects {
			if o.Is(layout.CRDType()) {
				definitions = append(definitions, o.Object)
			}
		}
	}
	for _, p := range packages {
		for _, o := range p.Objects {
			for _, fault := range api.Check(o.Object, definitions) {
				from := diag.Origin{ID: o.ID(), File: path.Join(p.Dir, o.File)}
				switch release := minorOf(p.Version); {
				case release < fault.Since:
				case fault.IsUnknown && release > apicheck.Newest && fault.Since == 0:
					results.Add(krm.Warning, from.Errorf(fault.Field, "is not known up to Kubernetes 1.%d, where these types end; check that 1.%d has it", apicheck.Newest, release))
				default:
					results.Add(krm.Error, from.Errorf(fault.Field, "%s", fault.Detail))
				}
			}
		}
	}
	return results
}

// minorOf returns 0 for a text that is no version. kube-version reports one that is malformed.
func minorOf(text string) int {
	parsed, err := version.ParseGeneric(text)
	if err != nil {
		return 0
	}
	return int(parsed.Minor())
}

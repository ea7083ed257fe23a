package nephio

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/width"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// CheckTypes records a fault for each object whose kind or API group is one slip away from a type that people write by
// hand. Taken for some unknown resource, it would drop a site, an interface or a plan without a word.
func CheckTypes(objects []*krm.Object) {
	known := []krm.Type{krm.Kptfile(), {APIVersion: function.APIVersion, Kind: "SitePlan"}}
	for _, k := range []Kind{Interface, DataNetwork, Capacity, Dependency, WorkloadCluster, Network, NetworkConfig, IPClaim, VLANClaim, NFDeployment, NFTopology, NFClass, NFTopoTracker} {
		known = append(known, k.Type())
	}
	for _, o := range objects {
		have := o.Type()
		if slices.Contains(known, have) {
			continue
		}
		group := have.Group()
		for _, want := range known {
			sameKind, sameGroup := have.Kind == want.Kind, group == want.Group()
			if sameGroup && !sameKind && isSlip(have.Kind, want.Kind) {
				o.Get("kind").Failf("is %q, which %s does not have; write %s", have.Kind, group, want.Kind)
			} else if sameKind && !sameGroup && (have.APIVersion == want.Group() || isSlip(group, want.Group())) {
				o.Get("apiVersion").Failf("is %q, which has no %s; write %s", have.APIVersion, want.Kind, want.APIVersion)
			}
		}
	}
}

// isSlip reports whether two words differ only in case, in the width of their letters, and in one character or
// the order of two.
func isSlip(typed, meant string) bool {
	typed = width.Fold.String(typed)
	if max(len(typed)-len(meant), len(meant)-len(typed)) > 1 {
		return false
	}
	typed, meant = strings.ToLower(typed), strings.ToLower(meant)
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	distance := levenshtein.ComputeDistance(typed, meant)
	return distance <= 1 || distance == 2 && slices.Equal(letters(typed), letters(meant))
}

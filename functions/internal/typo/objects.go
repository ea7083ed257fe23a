package typo

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// CheckTypes records a fault for each object whose kind or API group is one slip away from a type that people write by
// hand. Taken for some unknown resource, it would drop a site, an interface or a plan without a word.
func CheckTypes(objects []*krm.Object) {
	known := []krm.Type{krm.Kptfile(), {APIVersion: function.APIVersion, Kind: "SitePlan"}, {APIVersion: function.APIVersion, Kind: "NumberPool"}, {APIVersion: function.APIVersion, Kind: "Override"}}
	for _, k := range []nephioapi.Kind{nephioapi.Interface, nephioapi.DataNetwork, nephioapi.Capacity, nephioapi.Dependency, nephioapi.WorkloadCluster, nephioapi.Network, nephioapi.NetworkConfig, nephioapi.IPClaim, nephioapi.VLANClaim, nephioapi.NFDeployment, nephioapi.NFTopology, nephioapi.NFClass, nephioapi.NFTopoTracker, nephioapi.PackageVariantSet} {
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
			if sameGroup && !sameKind && IsLikely(have.Kind, want.Kind) {
				o.Get("kind").Failf("is %q, which %s does not have; write %s", have.Kind, group, want.Kind)
			} else if sameKind && !sameGroup && (have.APIVersion == want.Group() || IsLikely(group, want.Group()) || lessDomain(group) == lessDomain(want.Group())) {
				o.Get("apiVersion").Failf("is %q, which has no %s; write %s", have.APIVersion, want.Kind, want.APIVersion)
			}
		}
	}
}

// lessDomain cuts off a group's last label, since people recall nephio.org as nephio.io.
func lessDomain(group string) string { return group[:max(strings.LastIndexByte(group, '.'), 0)] }

// CheckKeys records a fault for each key of a map that is one slip away from a known key which the map lacks. Other
// keys are none of our business.
func CheckKeys(f krm.Field, known ...string) {
	for key, value := range f.Entries() {
		for _, meant := range known {
			if key != meant && IsLikely(key, meant) && !f.Get(meant).Present() {
				value.Failf("is not a known field; write %s", meant)
			}
		}
	}
}

package typo

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// CheckTypes records a fault for each object whose kind or API group is a likely typo of a type that people write by
// hand. If it passed as an unknown resource, a site, an interface, a plan or a setting would be lost without a message.
func CheckTypes(objects []*krm.Object) {
	known := []krm.Type{krm.Kptfile(), {APIVersion: function.APIVersion, Kind: "SitePlan"}, {APIVersion: function.APIVersion, Kind: "NumberPool"}, {APIVersion: function.APIVersion, Kind: "Override"}}
	for _, k := range []nephioapi.Kind{nephioapi.Interface, nephioapi.DataNetwork, nephioapi.Capacity, nephioapi.Dependency, nephioapi.WorkloadCluster, nephioapi.Network, nephioapi.NetworkConfig, nephioapi.IPClaim, nephioapi.VLANClaim, nephioapi.NFDeployment, nephioapi.NFTopology, nephioapi.NFClass, nephioapi.NFTopoTracker, nephioapi.PackageVariantSet} {
		known = append(known, k.Type())
	}
	// These are the kinds that hold stored settings.
	for _, kind := range []string{"Fleet", "Bootstrap", "Status"} {
		known = append(known, krm.Type{APIVersion: function.APIVersion, Kind: kind})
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

// CheckKeys records a fault for each key of a map that is a likely typo of a known key which the map lacks. Other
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

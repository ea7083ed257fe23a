package nephio

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// handWritten holds the types that people write by hand. The last three hold stored settings.
var handWritten = [...]krm.Type{
	krm.Kptfile(), own("SitePlan"), own("NumberPool"), own("Override"), function.App(),
	Interface.Type(), DataNetwork.Type(), Capacity.Type(), Dependency.Type(),
	WorkloadCluster.Type(), Network.Type(), NetworkConfig.Type(),
	IPClaim.Type(), VLANClaim.Type(), NFDeployment.Type(),
	NFTopology.Type(), NFClass.Type(), NFTopoTracker.Type(), PackageVariantSet.Type(),
	own("Fleet"), own("Bootstrap"), own("Status"),
}

func own(kind string) krm.Type { return krm.Type{APIVersion: function.APIVersion, Kind: kind} }

// CheckTypes records a fault for each object whose kind or API group is a likely typo of a type that people write by
// hand. If it passed as an unknown resource, a site, an interface, a plan or a setting would be lost without a message.
func CheckTypes(objects []*krm.Object) {
	for _, o := range objects {
		have := o.Type()
		if slices.Contains(handWritten[:], have) {
			continue
		}
		group := have.Group()
		for _, want := range handWritten {
			sameKind, sameGroup := have.Kind == want.Kind, group == want.Group()
			if sameGroup && !sameKind && diag.IsLikelyTypo(have.Kind, want.Kind) {
				o.Get("kind").Failf("is %q, which %s does not have; write %s", have.Kind, group, want.Kind)
			} else if sameKind && !sameGroup && (have.APIVersion == want.Group() || diag.IsLikelyTypo(group, want.Group()) || lessDomain(group) == lessDomain(want.Group())) {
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
	for _, meant := range known {
		if f.IsMap() && f.Get(meant).Present() {
			continue
		}
		for key, value := range f.Entries() {
			if diag.IsLikelyTypo(key, meant) {
				value.Failf("is not a known field; write %s", meant)
			}
		}
	}
}

package rails

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/krm"
)

// gate is the readiness gate of a package with rails.
const gate = "specialize.krm/RailsReady"

// networkKinds has the SR-IOV operator's kind for each link.
var networkKinds = map[string]string{"roce": "SriovNetwork", "infiniband": "SriovIBNetwork"}

const sriovVersion = "sriovnetwork.openshift.io/v1"

// writeNetworks writes each rail's pool and network once all the claims are answered. Until then the package keeps
// what it has, and is not ready.
func writeNetworks(pkg *krm.Package) error {
	claims := claimsIn(pkg)
	slices.SortFunc(claims, byNumber)
	condition := krm.Condition{Type: gate, True: true, Reason: "Allocated"}
	var want []*krm.Object
	for _, claim := range claims {
		prefix := parse.Field(claim.Get("status", "prefix"), parse.Prefix)
		if !prefix.IsValid() {
			condition = krm.Condition{Type: gate, Reason: "NoBlock", Message: waitingFor(pkg, claim)}
			break
		}
		want = append(want, poolOf(claim, prefix), networkOf(claim))
	}
	if pkg.Kptfile != nil && (len(claims) > 0 || slices.Contains(pkg.Gates(), gate)) {
		pkg.AddGate(gate)
		pkg.Conditions().Set(condition)
	}
	if !condition.True {
		return nil
	}
	have, err := pkg.Sync(krm.Generated{Want: want, Owns: func(o *krm.Object) bool { return o.Annotation(networks.RailKey) != "" && !networks.IsRailClaim(o) }})
	for i, o := range have {
		o.SetNamespace(want[i].Namespace())
	}
	return err
}

func waitingFor(pkg *krm.Package, claim *krm.Object) string {
	if workloadcluster.SiteOf(pkg) == "" {
		return "the rails need their site; add an injection point for the WorkloadCluster, and inject it"
	}
	if pkg.Kptfile != nil {
		if c, _ := pkg.Conditions().Get(string(nephio.RefOf(claim))); !c.True && c.Message != "" {
			return c.Message
		}
	}
	return "the rails have no addresses yet; run `specialize all` after `specialize rails`"
}

func newObject(t krm.Type, claim *krm.Object) *krm.Object {
	o := krm.New(t, claim.Name()).SetNamespace(claim.Annotation(namespaceKey)).SetAnnotation(networks.RailKey, claim.Annotation(networks.RailKey))
	o.Path = "rails.yaml"
	return o
}

func poolOf(claim *krm.Object, prefix netip.Prefix) *krm.Object {
	o := newObject(networks.RailPoolType(), claim)
	perNode := claim.Get("metadata", "annotations", perNodeKey).Int()
	o.Get("spec").Set(krm.Map().With("subnet", krm.Str(prefix.String())).With("perNodeBlockSize", krm.Int(perNode)))
	return o
}

func networkOf(claim *krm.Object) *krm.Object {
	link := claim.Get("metadata", "annotations", linkKey)
	kind, known := networkKinds[link.Text()]
	if !known {
		link.Failf("is %q; run rails again, which writes it", link.Text())
	}
	o := newObject(krm.Type{APIVersion: sriovVersion, Kind: kind}, claim)
	// The operator puts its own prefix before the resource's name.
	_, resource, _ := strings.Cut(claim.Annotation(resourceKey), "/")
	ipam := krm.NewFrom(krm.Map().With("type", krm.Str("nv-ipam")).With("poolName", krm.Str(claim.Name())))
	spec := krm.Map().With("resourceName", krm.Str(resource)).With("networkNamespace", krm.Str(claim.Annotation(networkNamespaceKey))).
		With("ipam", krm.Str(string(ipam.Root().JSON())))
	if link.Text() == "infiniband" {
		spec.With("linkState", krm.Str("enable")) // an InfiniBand VF's port is down until it is told otherwise
	}
	o.Get("spec").Set(spec)
	return o
}

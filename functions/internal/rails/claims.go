package rails

import (
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/functions/internal/generated"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/readiness"
	"github.com/specialize/specialize/functions/internal/requirements"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
	"github.com/specialize/specialize/lib/krm"
)

// networkKey marks all that this function writes, with the routing table of the rail's block.
const networkKey = "specialize.krm/rail-of"

// A claim carries the settings that its objects are made from, since `all` writes those and has no such settings.
const (
	linkKey             = "specialize.krm/rail-link"
	perNodeKey          = "specialize.krm/rail-per-node"
	resourceKey         = "specialize.krm/rail-resource"
	namespaceKey        = "specialize.krm/rail-namespace"
	networkNamespaceKey = "specialize.krm/rail-network-namespace"
)

// IsClaim reports whether an object is the claim of a rail.
func IsClaim(o *krm.Object) bool { return o.Annotation(networkKey) != "" && nephioapi.IPClaim.Is(o) }

func claimsIn(pkg *krm.Package) []*krm.Object {
	return slices.DeleteFunc(nephioapi.IPClaim.In(pkg), func(o *krm.Object) bool { return !IsClaim(o) })
}

// holdsRails reports whether a package is the one for its cluster's rails. A subpackage inherits the site's settings,
// and so can a folder around several sites, and neither is a site itself.
func (s settings) holdsRails(pkg *krm.Package) bool {
	if s.Only != "" || generated.Is(pkg) {
		return false
	}
	for above := pkg.Parent; above != nil; above = above.Parent {
		if len(claimsIn(above)) > 0 && workloadcluster.SiteOf(above) != "" && len(nephioapi.WorkloadCluster.In(pkg)) == 0 {
			return false
		}
	}
	return len(pkg.Children) == 0 || len(nephioapi.WorkloadCluster.In(pkg)) == 1
}

// claim gives the package a claim for each rail.
func (s settings) claim(pkg *krm.Package) error {
	family := "ipv4"
	if s.isIPv6() {
		family = "ipv6"
	}
	var want []*krm.Object
	for _, r := range s.rails() {
		o := krm.New(nephioapi.IPClaim.Type(), r.name)
		o.Path = "rail-claims.yaml"
		o.Get("metadata", "annotations").Set(krm.StrMap(map[string]string{
			krm.LocalConfig: "true", networkKey: r.network, linkKey: s.Link, perNodeKey: strconv.Itoa(s.PerNode), resourceKey: r.resource,
			namespaceKey: s.Namespace, networkNamespaceKey: s.NetworkNamespace,
		}))
		o.Get("spec").Set(krm.Map().With("kind", krm.Str("pool")).With("selector", requirements.Selector(family, workloadcluster.SiteOf(pkg), "")).
			With("createPrefix", krm.Bool(true)).With("networkInstance", krm.Map().With("name", krm.Str(r.network))).
			With("prefixLength", krm.Int(s.PrefixLength)))
		want = append(want, o)
	}
	if len(want) > 0 && pkg.Kptfile == nil {
		return readiness.ErrNoKptfile(want[0])
	}
	for _, old := range claimsIn(pkg) {
		at := slices.IndexFunc(want, func(o *krm.Object) bool { return o.Name() == old.Name() })
		if at >= 0 && old.Get("spec").Equal(want[at].Get("spec").Copy()) {
			continue
		}
		old.Root().Delete("status") // it answers another question
		if pkg.Kptfile != nil {
			pkg.Conditions().Delete(func(c krm.Condition) bool { return c.Type == string(nephioapi.RefOf(old)) })
		}
	}
	_, err := pkg.Sync(krm.Generated{Want: want, Owns: IsClaim, Exact: []string{"spec"}})
	return err
}

// byNumber puts rail2 before rail10.
func byNumber(a, b *krm.Object) int {
	if len(a.Name()) != len(b.Name()) {
		return len(a.Name()) - len(b.Name())
	}
	return strings.Compare(a.Name(), b.Name())
}

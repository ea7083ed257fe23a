package rails

import (
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// A claim carries the settings that its objects are made from, since `all` writes those and has no such settings.
const (
	linkKey             = "specialize.krm/rail-link"
	perNodeKey          = "specialize.krm/rail-per-node"
	resourceKey         = "specialize.krm/rail-resource"
	namespaceKey        = "specialize.krm/rail-namespace"
	networkNamespaceKey = "specialize.krm/rail-network-namespace"
)

func claimsIn(pkg *krm.Package) []*krm.Object {
	return slices.DeleteFunc(nephio.IPClaim.In(pkg), func(o *krm.Object) bool { return !networks.IsRailClaim(o) })
}

// holdsRails reports whether a package is the one for its cluster's rails. A subpackage inherits the site's settings,
// and so can a folder around several sites, and neither is a site itself.
func (s settings) holdsRails(pkg *krm.Package) bool {
	if s.Only != "" || layout.IsGenerated(pkg) {
		return false
	}
	for above := pkg.Parent; above != nil; above = above.Parent {
		if len(claimsIn(above)) > 0 && workloadcluster.SiteOf(above) != "" && len(nephio.WorkloadCluster.In(pkg)) == 0 {
			return false
		}
	}
	return len(pkg.Children) == 0 || len(nephio.WorkloadCluster.In(pkg)) == 1
}

// claim gives the package a claim for each rail.
func (s settings) claim(pkg *krm.Package) error {
	family := "ipv4"
	if s.isIPv6() {
		family = "ipv6"
	}
	var want []*krm.Object
	for _, r := range s.rails() {
		o := krm.New(nephio.IPClaim.Type(), r.name)
		o.Path = "rail-claims.yaml"
		o.Get("metadata", "annotations").Set(krm.StrMap(map[string]string{
			krm.LocalConfig: "true", networks.RailKey: r.network, linkKey: s.Link, perNodeKey: strconv.Itoa(s.PerNode), resourceKey: r.resource,
			namespaceKey: s.Namespace, networkNamespaceKey: s.NetworkNamespace,
		}))
		o.Get("spec").Set(krm.Map().With("kind", krm.Str("pool")).With("selector", nf.Selector(family, workloadcluster.SiteOf(pkg), "")).
			With("createPrefix", krm.Bool(true)).With("networkInstance", krm.Map().With("name", krm.Str(r.network))).
			With("prefixLength", krm.Int(s.PrefixLength)))
		want = append(want, o)
	}
	if len(want) > 0 && pkg.Kptfile == nil {
		return nephio.ErrNoKptfile(want[0])
	}
	for _, old := range claimsIn(pkg) {
		at := slices.IndexFunc(want, func(o *krm.Object) bool { return o.Name() == old.Name() })
		if at >= 0 && old.Get("spec").Equal(want[at].Get("spec").Copy()) {
			continue
		}
		old.Root().Delete("status") // it answers another question
		if pkg.Kptfile != nil {
			pkg.Conditions().Delete(func(c krm.Condition) bool { return c.Type == string(nephio.RefOf(old)) })
		}
	}
	_, err := pkg.Sync(krm.Generated{Want: want, Owns: networks.IsRailClaim, Exact: []string{"spec"}})
	return err
}

// byNumber puts rail2 before rail10.
func byNumber(a, b *krm.Object) int {
	if len(a.Name()) != len(b.Name()) {
		return len(a.Name()) - len(b.Name())
	}
	return strings.Compare(a.Name(), b.Name())
}

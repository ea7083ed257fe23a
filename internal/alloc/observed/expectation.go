package observed

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/operators"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// expectation is what a function should look like in its cluster's dump.
type expectation struct {
	*topology.Function
	// nfs is its package's NFDeployments, and others the rest of what that deploys, less Secrets.
	nfs, others []*object
	hasSecrets  bool
	// Without a package, uses and peers are its slice's.
	uses  []*ledger.Entry
	peers []nf.Deployment
	// found has the counterpart of each of nfs, or of a function that has no package. An entry is nil if there is none.
	found []*object
}

// expect reads a function. isFunction tells the subpackages that are judged by themselves.
func expect(f *topology.Function, isFunction map[*krm.Package]bool) *expectation {
	e := &expectation{Function: f}
	if f.Package != nil {
		e.addPackage(f.Package, isFunction)
		e.found = make([]*object, len(e.nfs))
		return e
	}
	if f.Slice != nil {
		e.uses = audit.OfSlice(f.Slice).Uses
		for _, peers := range f.Slice.Get("spec", "peers").Entries() {
			for _, item := range peers.Items() {
				if peer := readPeer(item); peer != nil {
					e.peers = append(e.peers, *peer)
				}
			}
		}
	}
	if f.Tracker != nil || len(e.uses) > 0 {
		e.found = make([]*object, 1)
	}
	return e
}

func (e *expectation) addPackage(pkg *krm.Package, isFunction map[*krm.Package]bool) {
	for _, o := range pkg.Items() {
		group := o.Type().Group()
		switch {
		case o.IsLocalConfig() || group == "kpt.dev" || group == "kustomize.config.k8s.io" || o.Name() == "" || IsDump(o):
		case isSecret(o.Type()) || secret.IsEncrypted(o):
			e.hasSecrets = true
		case nephio.NFDeployment.Is(o):
			e.nfs = append(e.nfs, readObject(o))
		default:
			e.others = append(e.others, readObject(o))
		}
	}
	for _, child := range pkg.Children {
		if !isFunction[child] {
			e.addPackage(child, isFunction)
		}
	}
}

// counts reports whether the function is judged at all. One that no tracker lists must deploy something to a known cluster.
func (e *expectation) counts() bool {
	deploys := len(e.found)+len(e.others) > 0 || e.hasSecrets || e.Package == nil && e.Variant != nil
	return e.Tracker != nil || e.Cluster != "" && deploys
}

// types returns what a dump must hold for the function to be checked in full.
func (e *expectation) types() []krm.Type {
	var types []krm.Type
	if len(e.found) > 0 {
		types = append(types, nephio.NFDeployment.Type(), operators.DeploymentType())
	}
	hasConfig := func(nf *object) bool { return operators.Of(nf.nf.Provider).Config != nil }
	if slices.ContainsFunc(e.nfs, hasConfig) || e.Package == nil && len(e.found) > 0 {
		types = append(types, krm.ConfigMap())
	}
	if len(e.peers) > 0 {
		types = append(types, nephio.Config.Type())
	}
	for _, o := range e.others {
		types = append(types, o.id().Type)
	}
	return types
}

// join finds the NFDeployments of a cluster's functions. The surer ways go first, and a way that fits two picks neither.
func (d *dump) join(expected []*expectation) {
	running := slices.DeleteFunc(slices.Clone(d.objects), func(o *object) bool { return !o.isNF() })
	ofType := map[string]int{}
	for _, e := range expected {
		ofType[plain(e.Type)]++
	}
	whole := func(test func(*expectation, *object) bool) func(*expectation, int, *object) bool {
		return func(e *expectation, _ int, o *object) bool { return e.Package == nil && o.siteID == "" && test(e, o) }
	}
	for _, fits := range []func(e *expectation, i int, o *object) bool{
		func(e *expectation, _ int, o *object) bool { return o.siteID == e.ID && len(e.found) == 1 },
		func(e *expectation, i int, o *object) bool {
			return i < len(e.nfs) && d.counterpart(e.nfs[i].id()) == o
		},
		whole(func(e *expectation, o *object) bool {
			return slices.Contains([]string{e.ID, e.Name, e.Name + "-" + e.Cluster}, o.id().Name)
		}),
		whole(func(e *expectation, o *object) bool {
			return slices.ContainsFunc(e.uses, func(u *ledger.Entry) bool { return u.Prefix.IsValid() && has(o.uses, u) })
		}),
		whole(func(e *expectation, o *object) bool {
			return e.Type != "" && ofType[plain(e.Type)] == 1 && plain(e.Type) == plain(topology.TypeOf(o.nf.Provider))
		}),
	} {
		for _, e := range expected {
			for i := range e.found {
				candidates := slices.DeleteFunc(slices.Clone(running), func(o *object) bool { return e.found[i] != nil || o.matched || !fits(e, i, o) })
				if len(candidates) == 1 {
					e.found[i], candidates[0].matched = candidates[0], true
				}
			}
		}
	}
}

func plain(nfType string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(nfType))
}

func has(uses []*ledger.Entry, u *ledger.Entry) bool {
	return slices.ContainsFunc(uses, func(other *ledger.Entry) bool {
		return other.Network == u.Network && other.Value() == u.Value() && other.Range == u.Range
	})
}

package change

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/apicheck"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

const (
	settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {size: small}}"
	claim    = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: orders}}"
	binding  = "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b}, roleRef: {kind: Role, name: reader}}"
	crd      = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.example.org}, spec: {group: example.org, names: {kind: A}}}"
	custom   = "{apiVersion: example.org/v1, kind: A, metadata: {name: one}}"
)

// site holds the objects of the packages of the cluster lab.
type site map[string][]string

func (s site) snapshot(t *testing.T) *Snapshot {
	snapshot := NewSnapshot()
	var all []*krm.Object
	for name, texts := range s {
		p := &Package{Name: Name{"lab", name}, HasFiles: true}
		for _, o := range krmtest.Objects(t, strings.Join(texts, "\n---\n")) {
			p.Objects, all = append(p.Objects, state.Object{Object: o}), append(all, o)
		}
		snapshot.Add(p)
	}
	snapshot.Site = func(_, kind string) (found []*krm.Object) {
		for _, o := range all {
			if o.Type().Kind == kind {
				found = append(found, o)
			}
		}
		return found
	}
	return snapshot
}

func lines(list List) string {
	var all []string
	for _, c := range list {
		all = append(all, strings.Join(strings.Fields(fmt.Sprint(c.Sort, " ", c.Name.Package, " ", c.Object.Name, " ", c.Field, " ", c.Command)), " "))
	}
	return strings.Join(all, "; ")
}

func TestTheListHasEachObjectThatDiffersAndItsDanger(t *testing.T) {
	with := func(text, old, now string) []string { return []string{strings.Replace(text, old, now, 1)} }
	rebound := strings.Replace(binding, "reader", "writer", 1)
	forced := with(rebound, "{name: b}", "{name: b, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}")
	for _, c := range []struct {
		old, now site
		want     string
	}{
		{site{"a": {settings}}, site{"a": with(settings, "small", "large")}, "edited a settings data.size"},
		{site{"a": {settings, claim}, "b": {}}, site{"a": {settings}, "b": {claim}}, ""},
		{site{"a": {settings, claim}}, site{"a": {settings}}, "deleted a orders; edited a orders"},
		{site{"a": {claim}}, site{"a": with(claim, "orders", "sales")}, "deleted a orders; recreated a orders"},
		{site{"a": {claim}}, site{}, "deleted a orders; removed a; with-package a orders"},
		{site{"a": with(settings, "settings}", "settings, annotations: {helm.sh/resource-policy: keep}}")}, site{"a": {}}, "deleted a settings; edited a settings"},
		{site{"a": {crd}, "b": {custom}}, site{"a": {}, "b": {custom}}, "orphaned a as.example.org A; edited a as.example.org"},
		{site{"a": {binding}}, site{"a": {rebound}}, "immutable a b roleRef.name kubectl --context lab -n default delete rolebindings/b; edited a b roleRef.name"},
		{site{"a": {binding}}, site{"z": forced}, "immutable z b roleRef.name; removed a; added z; edited z b metadata.annotations; edited z b roleRef.name"},
	} {
		list, err := Compare(c.old.snapshot(t), c.now.snapshot(t), Renames{}, &apicheck.Checker{})
		assert.NilError(t, err)
		assert.Check(t, lines(list.ByField(&secret.Values{})) == c.want, "want %s\ngot  %s", c.want, lines(list.ByField(&secret.Values{})))
	}
}

func TestAMarkForReplacementCountsOnlyForItsOwnTool(t *testing.T) {
	marked := krmtest.Objects(t, strings.Replace(binding, "{name: b}", "{name: b, annotations: {argocd.argoproj.io/sync-options: 'Force=true, Replace=true'}}", 1))[0]
	for tool, want := range map[gitops.Tool]bool{"": true, gitops.Argo: true, gitops.Flux: false, gitops.ConfigSync: false} {
		assert.Check(t, isReplacedBy(tool, marked) == want, tool)
	}
}

func TestTheListHasTheEntriesThatComeRetireAndLeave(t *testing.T) {
	entry := func(holder, prefix string, retired bool) *ledger.Entry {
		return &ledger.Entry{Cluster: "lab", Section: ledger.Pools, Prefix: netip.MustParsePrefix(prefix), Hold: ledger.Hold{Holder: holder, Retired: retired}}
	}
	old, now := NewSnapshot(), NewSnapshot()
	old.Entries = []*ledger.Entry{entry("stays/p", "10.0.0.0/24", false), entry("goes/p", "10.0.1.0/24", false), entry("lost/p", "10.0.2.0/24", false)}
	now.Entries = []*ledger.Entry{entry("stays/p", "10.0.0.0/24", false), entry("goes/p", "10.0.1.0/24", true), entry("new/p", "10.0.3.0/24", false)}
	list, err := Compare(old, now, Renames{}, &apicheck.Checker{})
	assert.NilError(t, err)
	assert.Equal(t, lines(list), "freed lost p; planned new; retired goes")
}

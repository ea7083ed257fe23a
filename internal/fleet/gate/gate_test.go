package gate

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/fleet/change"
	"github.com/specialize/specialize/internal/kinds/apicheck"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

func snapshotOf(names ...string) *change.Snapshot {
	s := change.NewSnapshot()
	for _, name := range names {
		s.Add(&change.Package{Name: change.NameOf("sites/" + name), HasFiles: true})
	}
	return s
}

func judge(t *testing.T, g Gate) krm.Results {
	list, err := change.Compare(g.Old, g.New, change.Renames{}, &apicheck.Checker{})
	assert.NilError(t, err)
	return g.Judge(list)
}

func TestARefusalNamesTheNarrowestPruneAndALikelyRename(t *testing.T) {
	everywhere := []string{"a/x", "a/y", "b/x", "b/y", "c/x", "c/y", "d/x", "d/y", "e/x", "e/y", "f/x", "f/y"}
	for _, c := range []struct {
		old, now []string
		want     string
	}{
		{[]string{"a/x", "a/y"}, []string{"a/x"}, "prune=a/y\n"},
		{[]string{"a/x", "t/x", "t/y"}, []string{"a/x"}, "prune=t/*\n"},
		{everywhere, []string{"a/x", "b/x", "c/x", "d/x", "e/x", "f/x"}, "prune=*/y\n"},
		{[]string{"a/x"}, []string{"b/x"}, "rename=a:b "},
		{[]string{"a/x", "b/x"}, []string{"a/z", "b/z"}, "rename=x:z "},
		{[]string{"a/x", "b/x"}, []string{"a/x", "b/z"}, "rename=b/x:z "},
	} {
		gate := Gate{Old: snapshotOf(c.old...), New: snapshotOf(c.now...)}
		results := judge(t, gate)
		assert.Assert(t, results.Failed() && strings.Contains(results.String(), c.want), results)
	}
}

func TestALongListOfMovesEndsWithTheirNumber(t *testing.T) {
	old, now := change.NewSnapshot(), change.NewSnapshot()
	for i := range 27 {
		name := change.Name{Cluster: fmt.Sprint("edge", i), Package: "upf"}
		old.Add(&change.Package{Name: name, Uses: []*ledger.Entry{{Section: ledger.VLANs, Network: "ran", Range: ledger.One(3)}}})
		now.Add(&change.Package{Name: name, Uses: []*ledger.Entry{{Section: ledger.VLANs, Network: "ran", Range: ledger.One(4)}}})
	}
	results := judge(t, Gate{Old: old, New: now})
	krmtest.Has(t, results, krm.Warning, "edge0/upf: the VLAN of ran changes from VLAN 3 to VLAN 4")
	krmtest.Has(t, results, krm.Warning, "and 7 more")
}

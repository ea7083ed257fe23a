package ledger_test

import (
	"net/netip"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/ledger"
)

func address(cluster, holder, text string) *ledger.Entry {
	e := ledger.Address("x", ledger.Value{Prefix: netip.MustParsePrefix(text)})
	e.Cluster, e.Holder, e.From = cluster, holder, diag.Origin{}
	return e
}

func vlan(network string, id int) *ledger.Entry {
	return &ledger.Entry{Cluster: "a", Section: ledger.VLANs, Network: network, Range: ledger.One(id), From: diag.Origin{}}
}

// editor starts with a plan in which upf/n3 of cluster a has 10.16.0.2/24 on VLAN 7.
func editor() *ledger.Editor {
	plan, lease, id := &ledger.Plan{Cluster: "a"}, address("a", "upf/n3", "10.16.0.2/24"), vlan("x", 7)
	for _, e := range []*ledger.Entry{lease.Block, lease, id} {
		e.From = nil
		plan.Add(e)
	}
	return ledger.NewEditor(ledger.Input{Plans: []*ledger.Plan{plan}, Networks: networks()})
}

func TestTheEditorRefusesWhatAFleetRunWould(t *testing.T) {
	for want, e := range map[string]*ledger.Entry{
		"overlaps subnet 10.16.0.0/24 of cluster a":                 address("b", "upf/n3", "10.16.0.9/24"),
		"overlaps 10.16.0.2 of cluster a, which is held by upf/n3":  address("a", "smf/n4", "10.16.0.2/24"),
		"is the gateway of subnet 10.16.0.0/24":                     address("a", "smf/n4", "10.16.0.1/24"),
		"is the first or last address of subnet":                    address("a", "smf/n4", "10.16.0.255/24"),
		"is outside network x's prefixes of role network":           address("b", "upf/n3", "172.16.0.2/24"),
		"does not say whose it is":                                  address("b", "", "10.17.0.2/24"),
		"overlaps VLAN 7 of cluster a, which is network x's":        vlan("y", 7),
		"would take the place of 10.16.0.2 of cluster a":            address("a", "upf/n3", "10.16.0.3/24"),
		"correct the row, or run with --replace to change the plan": vlan("x", 8),
	} {
		ed := editor()
		_, err := ed.Enter(e)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, len(ed.Changed()), 0)
	}
}

func TestEnteringWhatThePlanHasChangesNothing(t *testing.T) {
	ed := editor()
	for _, e := range []*ledger.Entry{address("a", "upf/n3", "10.16.0.2/24"), vlan("x", 7)} {
		effect, err := ed.Enter(e)
		assert.NilError(t, err)
		assert.Equal(t, effect, ledger.Unchanged)
	}
	assert.Equal(t, len(ed.Changed()), 0)
}

func TestAReplacedValueIsRetiredAndASecondRowCannotReplaceTheFirst(t *testing.T) {
	ed := editor()
	ed.Replace = true
	_, err := ed.Enter(address("a", "upf/n3", "10.16.0.3/24"))
	assert.NilError(t, err)
	leases := ed.Plan("a").Blocks[0].Leases
	assert.Equal(t, leases[0].Whose(), "kept for the retired upf/n3")
	assert.Equal(t, leases[1].Whose(), "held by upf/n3")

	_, err = ed.Enter(address("a", "upf/n3", "10.16.0.4/24"))
	assert.ErrorContains(t, err, "correct one of the two rows")
}

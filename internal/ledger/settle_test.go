package ledger_test

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
	"pgregory.net/rapid"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/ledger"
)

// want is a request as a comparable value. Each has a VLAN request beside it.
type want struct {
	cluster, pkg, network string
	section               ledger.Section
	ipv6                  bool
	bits                  int
}

func wants() *rapid.Generator[[]want] {
	return rapid.SliceOfDistinct(rapid.Custom(func(t *rapid.T) want {
		w := want{
			cluster: rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(t, "cluster"), pkg: rapid.SampledFrom([]string{"p", "q", "r"}).Draw(t, "package"),
			network: rapid.SampledFrom([]string{"x", "y"}).Draw(t, "network"), ipv6: rapid.Bool().Draw(t, "ipv6"),
			section: rapid.SampledFrom([]ledger.Section{ledger.Subnets, ledger.Pools, ledger.Loopbacks}).Draw(t, "section"),
		}
		if w.section == ledger.Pools {
			w.bits = rapid.IntRange(23, 27).Draw(t, "bits")
			if w.ipv6 {
				w.bits += 24
			}
		}
		return w
	}), rapid.ID)
}

// networks returns two networks with the same prefixes, in which pool space lies within subnet space.
func networks(more ...string) map[string]*ledger.Network {
	var prefixes []ledger.Prefix
	for role, texts := range map[string][]string{
		"network": append(more, "10.0.0.0/8", "fd00::/16"), "pool": {"10.0.0.0/12", "fd00::/24"}, "loopback": {"192.0.2.0/24", "fd01::/64"},
	} {
		for _, text := range texts {
			prefixes = append(prefixes, ledger.Prefix{Prefix: netip.MustParsePrefix(text), Labels: map[string]string{nephio.PrefixKindKey: role}})
		}
	}
	slices.SortFunc(prefixes, func(a, b ledger.Prefix) int { return a.Compare(b.Prefix) })
	return map[string]*ledger.Network{"x": {Name: "x", Prefixes: prefixes}, "y": {Name: "y", Prefixes: prefixes}}
}

type answer struct {
	ledger.Value
	vlan ledger.Range
}

type outcome struct {
	ledger.Outcome
	answers map[want]answer
	input   ledger.Input
}

func requests(all []want, current map[want]answer) (addresses []*ledger.Request, vlans []*ledger.VLANRequest) {
	for _, w := range all {
		claimant := ledger.Claimant{Cluster: w.cluster, From: diag.Origin{}}
		addresses = append(addresses, &ledger.Request{
			Claimant: claimant, Holder: fmt.Sprint(w.pkg, "/", w.section, w.bits), Network: w.network, Section: w.section, IPv6: w.ipv6, Bits: w.bits,
			Current: current[w].Value,
		})
		vlans = append(vlans, &ledger.VLANRequest{Claimant: claimant, Network: w.network, Size: 1, Current: current[w].vlan})
	}
	return addresses, vlans
}

func answersOf(t *rapid.T, all []want, addresses []*ledger.Request, vlans []*ledger.VLANRequest) map[want]answer {
	answers := map[want]answer{}
	for i, w := range all {
		value, found := addresses[i].Answer()
		ids, foundVLAN := vlans[i].Answer()
		assert.Assert(t, found && foundVLAN, "%v has no answer", w)
		answers[w] = answer{value, ids}
	}
	return answers
}

func settle(t *rapid.T, plans []*ledger.Plan, all []want, current map[want]answer, more ...string) outcome {
	in := ledger.Input{
		Plans: plans, Networks: networks(more...), WithAddresses: true, WithVLANs: true,
		Lengths: ledger.Lengths{Subnet4: 30, Subnet6: 126, Pool4: 24, Pool6: 48}, // small, so that blocks fill up
	}
	in.Requests, in.VLANRequests = requests(all, current)
	out, err := ledger.Settle(in)
	assert.NilError(t, err)
	return outcome{out, answersOf(t, all, in.Requests, in.VLANRequests), in}
}

func TestNoValueIsGivenTwice(t *testing.T) {
	krmtest.Property(t, 300, func(t *rapid.T) {
		first, second := wants().Draw(t, "first"), wants().Draw(t, "second")
		before := settle(t, nil, first, nil)
		answers := settle(t, before.Plans, second, nil).answers
		maps.Copy(answers, before.answers) // what is retired is still taken
		for v, a := range answers {
			inPoolSpace := netip.MustParsePrefix("10.0.0.0/12").Overlaps(a.Prefix) || netip.MustParsePrefix("fd00::/24").Overlaps(a.Prefix)
			assert.Equal(t, inPoolSpace, v.section == ledger.Pools)
			assert.Assert(t, v.section != ledger.Subnets || a.Prefix.Contains(a.Gateway) && a.Prefix.Addr() != a.Gateway && a.Prefix != a.Prefix.Masked())
			for w, b := range answers {
				if v.cluster == w.cluster {
					assert.Equal(t, a.vlan == b.vlan, v.network == w.network)
				}
				if v != w && v.network == w.network && a.Prefix.Overlaps(b.Prefix) {
					assert.Assert(t, v.cluster == w.cluster && v.section == ledger.Subnets && a.Prefix != b.Prefix, "%v has %v, and %v has %v", v, a, w, b)
				}
			}
		}
	})
}

// TestPromisesStickyAndNothingFreed lets requests and prefixes come and go: whoever is there has their first value.
func TestPromisesStickyAndNothingFreed(t *testing.T) {
	krmtest.Property(t, 300, func(t *rapid.T) {
		var last outcome
		var more []string
		first := map[want]answer{}
		for step := range 5 {
			if rapid.Bool().Draw(t, "a lower prefix") {
				more = append(more, fmt.Sprint(9-step, ".0.0.0/8"))
			}
			last = settle(t, last.Plans, wants().Draw(t, "wants"), nil, more...)
			for w, a := range last.answers {
				if _, known := first[w]; !known {
					first[w] = a
				}
				assert.Equal(t, a, first[w])
			}
		}
	})
}

func TestPromiseSameInAnyOrder(t *testing.T) {
	krmtest.Property(t, 300, func(t *rapid.T) {
		all := wants().Draw(t, "wants")
		one, other := settle(t, nil, all, nil), settle(t, nil, rapid.Permutation(all).Draw(t, "order"), nil)
		assert.Assert(t, maps.Equal(one.answers, other.answers))
		again := settle(t, rapid.Permutation(one.Plans).Draw(t, "plans"), all, one.answers)
		assert.Equal(t, again.Added+again.Retired+len(again.Warnings), 0)
	})
}

func TestPromiseSameAnywhere(t *testing.T) {
	krmtest.Property(t, 300, func(t *rapid.T) {
		all := wants().Draw(t, "wants")
		whole := settle(t, nil, all, nil)
		for i, w := range all {
			addresses, vlans := requests(all[i:i+1], nil)
			ledger.Lookup(ledger.Cut(w.cluster, whole.input.Requests[i:i+1], whole.input.VLANRequests[i:i+1], nil), addresses, vlans)
			assert.Equal(t, answersOf(t, all[i:i+1], addresses, vlans)[w], whole.answers[w])
		}
	})
}

func TestPromiseNothingIsRenumberedSilently(t *testing.T) {
	krmtest.Property(t, 300, func(t *rapid.T) {
		earlier, all := wants().Draw(t, "earlier"), wants().Draw(t, "wants")
		held := settle(t, settle(t, nil, earlier, nil).Plans, all, nil).answers
		assert.Assert(t, maps.Equal(settle(t, nil, all, held).answers, held), "with no plan, the packages' values are adopted")

		fresh, differences := settle(t, nil, all, nil), 0
		out := settle(t, fresh.Plans, all, held)
		assert.Assert(t, maps.Equal(out.answers, fresh.answers), "the plan wins")
		for w, a := range held {
			for _, same := range []bool{a.Value == fresh.answers[w].Value, a.vlan == fresh.answers[w].vlan} {
				if !same {
					differences++
				}
			}
		}
		assert.Equal(t, len(out.Warnings), differences)
	})
}

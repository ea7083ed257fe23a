package ledger_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"pgregory.net/rapid"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
)

// numbering is a fleet with one pool, whose numbers are unique within a region.
type numbering struct {
	plans   []*ledger.Plan
	regions map[string]string
	pool    ledger.Range
}

// settle takes each request as <cluster>:<holder>, and returns the answers by the same names.
func (n *numbering) settle(repairs ledger.Repairs, wanted ...string) (map[string]int64, error) {
	in := ledger.Input{
		Plans: n.plans, Repairs: repairs, OfFleet: true, Labels: map[string]map[string]string{},
		Pools: map[string]*ledger.Pool{"cells": {Name: "cells", Range: n.pool, UniqueWithin: "region", From: diag.Origin{}}},
	}
	for cluster, region := range n.regions {
		in.Labels[cluster] = map[string]string{"region": region}
	}
	for _, name := range wanted {
		cluster, holder, _ := strings.Cut(name, ":")
		in.NumberRequests = append(in.NumberRequests,
			&ledger.NumberRequest{Claimant: ledger.Claimant{Cluster: cluster, From: diag.Origin{}}, Pool: "cells", Holder: holder})
	}
	outcome, err := ledger.Settle(in)
	if err != nil {
		return nil, err
	}
	n.plans = outcome.Plans
	answers := map[string]int64{}
	for i, r := range in.NumberRequests {
		answers[wanted[i]], _ = r.Answer()
	}
	return answers, nil
}

func TestNumbersAreUniqueStickyAndNeverFreedByAccident(t *testing.T) {
	krmtest.Property(t, 200, func(t *rapid.T) {
		fleet := &numbering{regions: map[string]string{"a": "west", "b": "west", "c": "east", "d": "east"}, pool: ledger.Between(0, 5)}
		request := rapid.Custom(func(t *rapid.T) string {
			return rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(t, "cluster") + ":" + rapid.SampledFrom([]string{"du/cell", "cu/cell", "asn"}).Draw(t, "holder")
		})
		numberOf, holderOf := map[string]int64{}, map[string]string{}
		for _, wanted := range rapid.SliceOfN(rapid.SliceOf(request), 1, 6).Draw(t, "history") {
			answers, err := fleet.settle(ledger.Repairs{}, wanted...)
			assert.NilError(t, err)
			for name, number := range answers {
				place := fmt.Sprint(fleet.regions[name[:1]], number)
				if _, known := numberOf[name]; !known {
					assert.Equal(t, holderOf[place], "", "%s gets %d", name, number)
					numberOf[name], holderOf[place] = number, name
				}
				assert.Equal(t, number, numberOf[name])
				assert.Assert(t, number >= 0 && number <= 5)
			}
		}
	})
}

func TestTheNumberOfAClusterThatIsGoneIsKeptInEveryRegion(t *testing.T) {
	fleet := &numbering{regions: map[string]string{"a": "west"}, pool: ledger.One(1)}
	_, err := fleet.settle(ledger.Repairs{}, "a:asn")
	assert.NilError(t, err)

	fleet.regions = map[string]string{"b": "west"}
	_, err = fleet.settle(ledger.Repairs{}, "b:asn")
	assert.ErrorContains(t, err, "is full within region: west, with no number for b")
	answers, err := fleet.settle(ledger.Repairs{Reclaim: layout.WholeFleet()}, "b:asn")
	assert.NilError(t, err)
	assert.Equal(t, answers["b:asn"], int64(1))
}

func TestARelabelledClustersNumberStaysTakenInItsOldRegion(t *testing.T) {
	for name, c := range map[string]struct {
		repairs ledger.Repairs
		wanted  []string
		want    map[string]int64
	}{
		"it keeps the number": {ledger.Repairs{}, []string{"a:asn"}, map[string]int64{"a:asn": 1, "b:asn": 2}},
		"it gets another one": {ledger.Repairs{Reallocate: []string{"a"}}, []string{"a:asn", "c:asn"}, map[string]int64{"a:asn": 2, "b:asn": 2, "c:asn": 1}},
		"it is reclaimed":     {ledger.Repairs{Reclaim: layout.WholeFleet()}, []string{"a:asn"}, map[string]int64{"a:asn": 1, "b:asn": 1}},
	} {
		t.Run(name, func(t *testing.T) {
			fleet := &numbering{regions: map[string]string{"a": "west", "b": "west", "c": "east"}, pool: ledger.Between(1, 9)}
			_, err := fleet.settle(ledger.Repairs{}, c.wanted...)
			assert.NilError(t, err)
			fleet.regions["a"] = "east"
			_, err = fleet.settle(c.repairs, c.wanted...)
			assert.NilError(t, err)
			answers, err := fleet.settle(ledger.Repairs{}, append(c.wanted, "b:asn")...)
			assert.NilError(t, err)
			assert.DeepEqual(t, answers, c.want)
		})
	}
}

func TestALongReservedRunOfNumbersIsPassedInOneStep(t *testing.T) {
	reserved := &ledger.Entry{Section: ledger.Numbers, Network: "cells", Range: ledger.Between(0, int(ledger.LastNumber-1)), Hold: ledger.Hold{Reserved: true}}
	fleet := &numbering{
		plans:   []*ledger.Plan{{Cluster: "reserved", Numbers: []*ledger.Entry{reserved}}},
		regions: map[string]string{"a": "west"}, pool: ledger.Between(0, int(ledger.LastNumber)),
	}
	answers, err := fleet.settle(ledger.Repairs{}, "a:asn")
	assert.NilError(t, err)
	assert.Equal(t, answers["a:asn"], ledger.LastNumber)
}

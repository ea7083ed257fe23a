package functions_test

import (
	"maps"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/view/overview"
)

func ownKind(kind, name, spec string) string {
	return "apiVersion: specialize.krm/v1alpha1\nkind: " + kind + "\nmetadata: {name: " + name + "}\nspec:\n  " + spec + "\n"
}

// numbered is the example fleet, in which each UPF has a cell id, and each site an AS number that all its packages share.
func numbered(t *testing.T) files {
	patch := func(kind, key, value string) string {
		return "patches: [{target: {kind: " + kind + `}, patch: '[{op: add, path: /spec/` + key + `, value: "` + value + `"}]'}]`
	}
	return exampleFleet(t).With("", files{"numbers.yaml": docs(
		ownKind("NumberPool", "cell-ids", "{range: 7-10, uniqueWithin: region}"), ownKind("NumberPool", "asns", "{range: 4200000000-4200000099}"),
		ownKind("Override", "cells", "{packages: [upf], numbers: {cell: cell-ids}, "+patch("NFDeployment", "cell", "${cell}")+"}"),
		ownKind("Override", "asns", "{numbers: {asn: asns}, values: {peer: 'as${asn}'}, "+patch("NFDeployment", "asn", "${asn}")+"}"),
		ownKind("Override", "peers", "{packages: [upf], "+patch("NFDeployment", "peer", "${peer}")+"}"),
	)})
}

func cells(t *testing.T, f files) map[string]string {
	t.Helper()
	found := map[string]string{}
	for name := range f {
		if site, ok := strings.CutSuffix(strings.TrimPrefix(name, "sites/"), "/upf/upf.yaml"); ok && site != "blueprints" {
			found[site] = string(f.Object(t, name).Get("spec", "cell").JSON())
		}
	}
	return found
}

func inRegion(name, region string) string { return cluster(name, "tier: edge", "region: "+region) }

func TestNumbersReachPackagesAndAddingASiteChangesNone(t *testing.T) {
	first := settle(t, numbered(t), "fleet")
	want := map[string]string{"edge01": "7", "edge02": "8", "edge03": "9"}
	assert.DeepEqual(t, cells(t, first), want)
	assert.Assert(t, is.Contains(first["plans/edge02.yaml"], "  numbers:\n    asns:\n      \"4200000001\": {holder: asn}\n    cell-ids:\n      \"8\": {holder: upf/cell, within: [west]}\n"))
	for _, file := range []string{"sites/regional/amf/amf.yaml", "sites/regional/smf/smf.yaml"} {
		assert.Assert(t, is.Contains(first[file], "asn: 4200000003\n"))
	}
	assert.Assert(t, is.Contains(first["sites/edge02/upf/upf.yaml"], "peer: as4200000001\n"))

	grown := settle(t, first.With("", files{"more.yaml": docs(inRegion("airport", "west"), inRegion("bay", "east"))}), "fleet")
	maps.Copy(want, map[string]string{"airport": "10", "bay": "7"})
	assert.DeepEqual(t, cells(t, grown), want)
	refused(t, grown.With("", files{"full.yaml": inRegion("cove", "west")}), "fleet", "NumberPool cell-ids", "full within region: west", "cove")

	shown, err := overview.Take(grown.List(t))
	assert.NilError(t, err)
	cell := shown.Sites[0].Numbers[1]
	assert.Assert(t, cell.Pool == "cell-ids" && cell.Value == 10 && cell.Function == "upf" && cell.Name == "cell", cell)
}

func TestANumberThatLeavesUseIsRetired(t *testing.T) {
	first := settle(t, numbered(t), "fleet")
	newcomer := files{"more.yaml": inRegion("airport", "west")}
	t.Run("by a pin", func(t *testing.T) {
		pinned := first.Replace(t, "plans/edge01.yaml", `"7": {holder: upf/cell, within: [west]}`, "10: {holder: upf/cell}")
		warned(t, pinned, "fleet", "7", "10", "cell")
		out := settle(t, pinned, "fleet")
		assert.Equal(t, cells(t, out)["edge01"], "10")
		refused(t, out.With("", newcomer), "fleet", "1 retired")
		assert.Equal(t, cells(t, settle(t, out.With("", newcomer), "fleet", "reclaim=true"))["airport"], "7")
	})
	t.Run("with its package, which gets it back", func(t *testing.T) {
		gone := settle(t, first.Replace(t, "clusters.yaml", "edge01\n  labels:\n    tier: edge", "edge01\n  labels:\n    tier: none").With("", newcomer), "fleet", "prune=true")
		assert.Equal(t, cells(t, gone)["airport"], "10")
		assert.Equal(t, cells(t, settle(t, gone.With("", files{"clusters.yaml": first["clusters.yaml"]}), "fleet"))["edge01"], "7")
	})
	t.Run("by a smaller range", func(t *testing.T) {
		shrunk := first.Replace(t, "numbers.yaml", "7-10", "8-10")
		refused(t, shrunk, "fleet", "outside the range 8-10", "reallocate=edge01")
		out := settle(t, shrunk, "fleet", "reallocate=edge01")
		assert.Assert(t, is.Contains(out["plans/edge01.yaml"], "\"7\": {holder: upf/cell, within: [west], retired: true}\n      \"10\": {holder: upf/cell, within: [west]}\n"))
	})
}

func TestNumbersGetTheLedgersRepairs(t *testing.T) {
	first := settle(t, numbered(t).With("", files{"more.yaml": inRegion("bay", "east")}), "fleet")
	t.Run("a clash after relabelling", func(t *testing.T) {
		moved := first.With("", files{"more.yaml": inRegion("bay", "west")})
		refused(t, moved, "fleet", "cell-ids[7]", "bay", "within region: west", "reallocate=")
		refused(t, moved, "audit", "cell-ids[7]")
		assert.DeepEqual(t, cells(t, settle(t, moved, "fleet", "reallocate=bay")), map[string]string{"bay": "10", "edge01": "7", "edge02": "8", "edge03": "9"})
	})
	t.Run("a renamed cluster", func(t *testing.T) {
		out := settle(t, first.Replace(t, "clusters.yaml", "edge02", "harbour"), "fleet", "rename=edge02:harbour")
		assert.Equal(t, cells(t, out)["harbour"], "8")
	})
	t.Run("a renamed package", func(t *testing.T) {
		renamed := first.Replace(t, "topology.yaml", "- name: upf", "- name: gw").Replace(t, "numbers.yaml", "[upf]", "[gw]").
			Replace(t, "blueprints/smf/requirements.yaml", "packageName: upf", "packageName: gw")
		assert.Assert(t, is.Contains(settle(t, renamed, "fleet", "rename=upf:gw")["plans/edge02.yaml"], "\"8\": {holder: gw/cell, within: [west]}\n"))
	})
	t.Run("an entry that was deleted", func(t *testing.T) {
		out := first
		for site, number := range map[string]string{"edge01": "7", "edge03": "9"} {
			out = out.Replace(t, "plans/"+site+".yaml", "    cell-ids:\n      \""+number+"\": {holder: upf/cell, within: [west]}\n", "")
		}
		assert.DeepEqual(t, cells(t, settle(t, out.With("", files{"a.yaml": inRegion("airport", "west")}), "fleet"))["edge03"], "9")
	})
}

func TestBothOutputsHaveTheSameNumbers(t *testing.T) {
	in := numbered(t)
	for _, blueprint := range []string{"amf", "smf", "upf"} {
		adopted := files{}
		for name, text := range in {
			if rest, ok := strings.CutPrefix(name, "blueprints/"+blueprint+"/"); ok {
				adopted[rest] = text
			}
		}
		in = in.With("blueprints/"+blueprint, adopted.Must(t, named("adopt")))
	}
	variants := settle(t, in, "fleet", "output=variants")
	assert.Assert(t, is.Contains(variants["variants/edge02.yaml"], "\"8\": {holder: upf/cell}"))
	assert.DeepEqual(t, cells(t, variants.Must(t, named("expand")).Must(t, named("render"))), cells(t, settle(t, in, "fleet")))
	refused(t, in, "nf-topology", "Override asns", "run `specialize fleet`")
}

func TestFaultyNumbersAreRefused(t *testing.T) {
	in := numbered(t)
	refused(t, in.Replace(t, "numbers.yaml", "cell: cell-ids", "cell: cell-id"), "fleet", "Override cells", `"cell-id"`, "asns, cell-ids")
	refused(t, in.Replace(t, "numbers.yaml", "7-10", "10-7"), "fleet", "NumberPool cell-ids", "spec.range")
	refused(t, in.Replace(t, "numbers.yaml", "uniqueWithin: region", "uniqueWithin: zone"), "fleet", "cluster edge01", "no such label")
	refused(t, in.Replace(t, "numbers.yaml", "numbers: {asn: asns}, values: {", "numbers: {asn: asns}, values: {asn: 1, "), "fleet", "spec.values has too")
	demanding := in.Replace(t, "numbers.yaml", "7-10", "20-23").
		Replace(t, "numbers.yaml", "{kind: NFDeployment}, patch: '[{op: add, path: /spec/cell", "{kind: DataNetwork}, patch: '[{op: add, path: /spec/pools/0/prefixLength")
	refused(t, demanding, "fleet", "Override cells", "changes which addresses")
}

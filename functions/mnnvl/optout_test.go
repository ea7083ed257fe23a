package mnnvl_test

import "testing"

func TestAnOptOutKeepsItsMeaningOrIsRefused(t *testing.T) {
	const autos, migrate = "auto boolean", "migrate=true"
	none := group("none")
	// two has two cliques with GPUs, of which a is in a scaling group.
	two := func(set, scalingGroup, a, b string) string {
		return pcs{
			annotations: set, cliques: []string{clique("a", a, gpuPod), clique("b", b, gpuPod)},
			template: "podCliqueScalingGroups: [{name: sg, cliqueNames: [a], annotations: {" + scalingGroup + "}}]",
		}.String()
	}
	const lost = `opts clique a out|write KEY: "OFF" on the set|a set of its own`
	runRows(t, []row{
		{name: "every clique", dialects: autos, input: two("", "", none, none), settings: migrate, want: "KEY=OFF"},
		{name: "every clique, one by its scaling group", dialects: autos, input: two("", none, "", auto("false")), settings: migrate, want: "KEY=OFF"},
		{name: "every clique, once deployed", dialects: autos, previous: two(off, "", off, off), input: two("", "", none, none), settings: migrate, want: "KEY=OFF"},
		{name: "every clique, unmigrated", dialects: autos, input: two("", "", none, none), fails: lost},
		{name: "every layer", dialects: autos, input: two(none, none, none, none), settings: migrate, want: "KEY=OFF"},
		{name: "one clique", dialects: autos, input: two("", "", none, ""), settings: migrate, fails: "cliques[0].annotations[" + groupKey + `] is "none"|` + lost},
		{name: "one clique of an enrolled set", dialects: autos, input: two(group("g"), "", none, ""), settings: migrate, fails: lost},
		{name: "one clique, by the site's own value", dialects: autos, input: two("", "", off, ""), fails: lost},
		{name: "one scaling group", dialects: autos, input: two(on, none, "", ""), settings: migrate, fails: "podCliqueScalingGroups[0]|" + lost},
		{name: "one clique, feature off", dialects: autos, input: two(off, "", none, ""), settings: migrate + " enabled=false", want: "KEY=OFF"},
		{name: "one clique of a deployed set", dialects: autos, previous: two(on, "", off, ""), input: two(on, "", off, ""), warns: lost + "|recreate="},
		{name: "a clique without GPUs", dialects: autos, settings: migrate, want: enrolled, warns: "cliques[0]|no effect",
			input: pcs{cliques: []string{clique("a", none, cpuPod), clique("b", "", gpuPod)}}.String()},
		{name: "the set, over a clique's group", dialects: autos, input: two(none, "", group("g"), ""), settings: migrate, want: "KEY=OFF", warns: "cliques[0]|no effect"},
		{name: "beside an opt-in", dialects: autos, input: with(on, none), settings: migrate, fails: groupKey + "|remove one of the two"},
		{name: "beside a group", dialects: "group", input: with(auto("disabled"), group("g")), settings: migrate, fails: autoKey + "|remove one of the two"},
		{name: "the set, over a clique's opt-in", dialects: "group", input: two(auto("disabled"), "", auto("enabled"), ""), settings: migrate,
			fails: "metadata.annotations[" + autoKey + "]|opts clique a out"},
		{name: "the nearest decides", dialects: "group", input: two(none, "", group("g"), ""), settings: migrate},
	})
}

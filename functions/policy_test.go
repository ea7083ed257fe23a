package functions_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// regions is a plan root with one package for each cluster, which is given as its name and its labels. Each package
// has one Interface, on the network core.
func regions(core string, clusters ...string) files {
	root := files{"Kptfile": kptfile("root"), "networks.yaml": core}
	for _, c := range clusters {
		name, labels, _ := strings.Cut(c, " ")
		site := lab().Without("networks.yaml", "n6.yaml", "dnn.yaml").With("", files{"cluster.yaml": cluster(name, labels)})
		root = root.With(name, site)
	}
	return root
}

func labelled(prefix, labels string) string {
	return fmt.Sprintf("{prefix: %q, labels: {%s}}", prefix, labels)
}

// annotated adds an annotation of ours to an object that has none.
func annotated(object, key, value string) string {
	return strings.Replace(object, "metadata:\n", fmt.Sprintf("metadata:\n  annotations: {specialize.krm/%s: %q}\n", key, value), 1)
}

func addressOn(t *testing.T, f files, site string) string {
	t.Helper()
	return strings.Fields(values(t, f, site+"/upf.yaml")["n4"])[0]
}

func TestAClusterIsServedFromThePrefixesWithItsLabels(t *testing.T) {
	core := network("core", "prefix: 10.0.0.0/16", labelled("10.1.0.0/16", "region: west"), labelled("10.2.0.0/24", "region: east"),
		labelled("10.3.0.0/16", "region: west, zone: b"))
	out := settle(t, regions(core, "a region: east", "b region: east", "c region: west, zone: a", "d region: west, zone: b", "e region: north"), "all")
	for site, want := range map[string]string{"a": "10.2.0.2/24", "b": "10.0.0.2/24", "c": "10.1.0.2/24", "d": "10.3.0.2/24", "e": "10.0.1.2/24"} {
		assert.Check(t, addressOn(t, out, site) == want, "%s has %s", site, addressOn(t, out, site))
	}
	assert.Equal(t, resultsOf(t, out, "all").String(), "")
}

func TestARegionsPrefixInsideAGeneralOneIsKeptForThatRegion(t *testing.T) {
	core := network("core", "prefix: 10.0.0.0/8", labelled("10.0.0.0/16", "region: west"))
	out := settle(t, regions(core, "a region: east", "b region: west"), "all")
	assert.Equal(t, addressOn(t, out, "a"), "10.1.0.2/24")
	assert.Equal(t, addressOn(t, out, "b"), "10.0.0.2/24")
}

func TestASiteNeverGetsAnotherRegionsPrefix(t *testing.T) {
	core := network("core", labelled("10.1.0.0/16", "region: west"), labelled("10.2.0.0/24", "region: east"))
	refused(t, regions(core, "a region: east", "b region: east"), "all", `"core" is full`, "[10.2.0.0/24]", "for clusters with region: east")
	refused(t, regions(core, "a region: north"), "all", "cluster a, which has region: north")
	refused(t, regions(core, "a tier: edge", "b region: west"), "all", "cluster a, which has no label region")
	refused(t, regions(annotated(core, "match-labels", "region"), "a tier: edge"), "all", "cluster a, which has no label region")
}

func TestASubnetInAnotherRegionsPrefixIsKeptOrMovedOnlyWhenAsked(t *testing.T) {
	before := settle(t, regions(network("core", "prefix: 10.1.0.0/16"), "a region: east", "b region: west"), "all")
	byRegion := []string{labelled("10.1.0.0/16", "region: west"), labelled("10.2.0.0/16", "region: east")}
	edited := before.With("", files{"networks.yaml": network("core", byRegion...)})
	refused(t, edited, "all", "10.1.0.0/24", "cluster a has region: east", "--reallocate=a")
	assert.Equal(t, addressOn(t, settle(t, edited, "all", "reallocate=a"), "a"), "10.2.0.2/24")

	exempt := network("core", append(byRegion, labelled("10.1.0.0/24", "nephio.org/cluster-name: a"))...)
	assert.Equal(t, settle(t, before.With("", files{"networks.yaml": exempt}), "all")["plans/a.yaml"], before["plans/a.yaml"])
}

func TestASubnetOfAnotherLengthStaysWithAWarning(t *testing.T) {
	before := settle(t, regions(network("core", "prefix: 10.1.0.0/16"), "a", "b"), "all")
	edited := before.With("", files{"networks.yaml": annotated(network("core", "prefix: 10.1.0.0/16"), "subnet-length", "29")})
	warned(t, edited, "all", "10.1.0.0/24", "stays a /24", "1 more subnet")
	assert.Equal(t, settle(t, edited, "all")["plans/a.yaml"], before["plans/a.yaml"])
}

func TestANetworkSizesItsOwnSubnets(t *testing.T) {
	core := network("core", "prefix: 10.1.0.0/16", "prefix: 2001:db8:1::/48")
	web := network("web", "prefix: 10.6.0.0/16", role("100.64.0.0/10", "pool"))
	in := lab().Replace(t, "n4.yaml", "cniType", "ipFamilyPolicy: dual-stack, cniType")
	got := values(t, settle(t, in.With("", files{"networks.yaml": docs(annotated(core, "subnet-length", "29,112"), web)}), "all"), "upf.yaml")
	assert.Equal(t, got["n4"], "10.1.0.2/29 2001:db8:1::2/112 vlan 2")
	assert.Equal(t, got["n6"], "10.6.0.2/24 vlan 3")
}

func TestAFaultyAnnotationOfANetworkIsRefused(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"subnet-length", "64", "an IPv4 length from 1 to 31"},
		{"subnet-length", "29,64,64", "as in 29,64"},
		{"subnet-lngth", "29", "write specialize.krm/subnet-length"},
		{"routes", "10.0.0.1/8", "write 10.0.0.0/8"},
		{"route", "10.0.0.0/8", "write specialize.krm/routes"},
		{"match-labels", "region=east", "write keys alone"},
	} {
		refused(t, regions(annotated(network("core", "prefix: 10.1.0.0/16"), c.key, c.value), "a"), "all", c.want)
	}
}

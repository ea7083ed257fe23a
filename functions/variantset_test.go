package functions_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
)

func withTargets(t *testing.T, targets string) files {
	return webFleet(t).Without("topology.yaml").With("", files{"web.yaml": setOf("web", targets)})
}

// placed returns the sorted <cluster>/<package> of each generated package.
func placed(out files) []string {
	var names []string
	for _, file := range slices.Sorted(maps.Keys(out)) {
		if dir, ok := strings.CutSuffix(file, "/Kptfile"); ok && strings.HasPrefix(dir, "sites/") {
			names = append(names, strings.TrimPrefix(dir, "sites/"))
		}
	}
	return names
}

func TestASetTakesAllThreeKindsOfTarget(t *testing.T) {
	const repository = "apiVersion: config.porch.kpt.dev/v1alpha1\nkind: Repository\nmetadata: {name: edge02, labels: {tier: lab}}\n"
	const team = "apiVersion: example.org/v1\nkind: Team\nmetadata: {name: shop, labels: {home: edge03}}\n"
	for targets, want := range map[string][]string{
		"[{repositories: [{name: edge01}, {name: edge02, packageNames: [a]}]}]":                                         {"edge01/web", "edge02/a"},
		"[{repositorySelector: {matchLabels: {tier: edge}}}]":                                                           {"edge01/web", "edge03/web"},
		"[{repositorySelector: {matchLabels: {tier: lab}}}]":                                                            {"edge02/web"},
		"[{objectSelector: {apiVersion: infra.nephio.org/v1alpha1, kind: WorkloadCluster, matchLabels: {tier: core}}}]": {"regional/web"},
		"[{objectSelector: {apiVersion: example.org/v1, kind: Team}, template: {downstream: " +
			"{repoExpr: target.labels.home, packageExpr: \"target.name + '-' + repository.labels.region\"}}}]": {"edge03/shop-west"},
	} {
		out := settle(t, withTargets(t, targets).With("", files{"more.yaml": docs(repository, team)}), "fleet")
		assert.DeepEqual(t, placed(out), want)
	}
}

func TestASetsTemplateReachesItsVariant(t *testing.T) {
	out := settle(t, withTargets(t, `
  - repositories: [{name: edge01}]
    template:
      deletionPolicy: orphan
      labels: {a: b, c: d}
      labelExprs: [{key: c, valueExpr: "target.repo + '/' + target.package"}, {keyExpr: repoDefault, valueExpr: upstream.name}]
      packageContext: {data: {x: "1"}, dataExprs: [{key: pkg, valueExpr: packageDefault}], removeKeys: [z], removeKeyExprs: ["'a'", "'z'"]}
      injectors: [{kind: WorkloadCluster, nameExpr: repository.name}]
      pipeline:
        mutators: [{image: set-namespace:v1, configMapExprs: [{key: namespace, valueExpr: repository.labels.tier}]}]`), "fleet", "output=variants")
	v := out.Object(t, "variants/edge01.yaml")
	assert.Equal(t, v.Name(), "web-edge01-web")
	for key, want := range map[string]string{
		"deletionPolicy": `"orphan"`,
		"labels":         `{"a":"b","c":"edge01/web","edge01":"blueprints.web.v1"}`,
		"packageContext": `{"data":{"pkg":"web","x":"1"},"removeKeys":["a","z"]}`,
		"injectors":      `[{"name":"edge01","kind":"WorkloadCluster"}]`,
		"pipeline":       `{"mutators":[{"image":"set-namespace:v1","configMap":{"namespace":"edge"}}]}`,
	} {
		assert.Equal(t, string(v.Get("spec", key).JSON()), want)
	}
	rendered := out.Must(t, named("expand")).Must(t, named("render"))
	assert.Assert(t, strings.Contains(rendered["sites/edge01/web/web.yaml"], "namespace: edge\n"))
}

func TestASetIsRefusedWherePorchRefusesIt(t *testing.T) {
	with := func(template string) string { return "[{repositorySelector: {}, template: {" + template + "}}]" }
	for targets, part := range map[string]string{
		"[]":   "spec.targets is empty",
		"[{}]": "give it exactly one",
		"[{repositorySelector: {}, repositories: [{name: edge01}]}]": "give it exactly one",
		"[{repositories: []}]": "name at least one",
		"[{repositories: [{name: edge01, packageNames: ['']}]}]":     "packageNames[0] is missing or empty",
		"[{objectSelector: {kind: Team}}]":                           "apiVersion is missing",
		with("adoptionPolicy: always"):                               "use adoptNone or adoptExisting",
		with("downstream: {repo: a, repoExpr: b}"):                   "has both repo and repoExpr",
		with("labelExprs: [{key: a, value: b, valueExpr: c}]"):       "has both value and valueExpr",
		with("injectors: [{kind: A}]"):                               "name, nameExpr",
		with("pipeline: {mutators: [{exec: sh}]}"):                   "image is missing",
		with("pipeline: {mutators: [{image: a, name: b.c}]}"):        "has a dot",
		with("downstream: {packageExpr: nobody}"):                    "undeclared reference",
		with("downstream: {packageExpr: '1 + 1'}"):                   "must give a string",
		with("downstream: {packageExpr: target.spec.clusterName}"):   "fails for edge01",
		with("downstream: {repoExpr: repository.name}"):              "fails for edge01",
		with("downstream: {packageExpr: \"'../x'\"}"):                `gives the package "../x"`,
		with("packageContext: {dataExprs: [{key: name, value: a}]}"): "Porch reserves",
	} {
		refused(t, withTargets(t, targets), "fleet", "PackageVariantSet web", part)
	}
}

func TestASetWithATypoIsRefused(t *testing.T) {
	const clusters = "[{objectSelector: {apiVersion: infra.nephio.org/v1alpha1, kind: WorkloadCluster, matchLabels: {tier: edge}}}]"
	for part, in := range map[string]files{
		"names edge09":              withTargets(t, "[{repositories: [{name: edge01}, {name: edge09}]}]"),
		"package is web, and":       webFleet(t).Without("blueprints/web/"),
		"write tier":                withTargets(t, strings.Replace(clusters, "tier", "teir", 1)),
		"write WorkloadCluster":     withTargets(t, strings.Replace(clusters, "WorkloadCluster", "WorkloadClustr", 1)),
		"selects other objects too": withTargets(t, strings.Replace(clusters, "kind:", "name: edge01, kind:", 1)),
	} {
		refused(t, in, "fleet", part)
	}
}

func TestASetGivesWayToATopology(t *testing.T) {
	in := exampleFleet(t).With("", files{"set.yaml": setOf("upf", "[{repositorySelector: {matchLabels: {tier: edge}}}]")})
	warned(t, in, "fleet", "PackageVariantSet upf", "edge01/upf (NFTopology core)")
	assert.DeepEqual(t, changed(settle(t, exampleFleet(t), "fleet"), settle(t, in, "fleet")), []string{"set.yaml"})
}

func TestNephiosOwnSetsAndSixAddOnsGiveReadySites(t *testing.T) {
	in := files{"Kptfile": kptfile("sandbox"), "clusters.yaml": docs(
		cluster("edge01", "nephio.org/site-type: edge"), cluster("edge02", "nephio.org/site-type: edge"), cluster("regional", "nephio.org/site-type: regional"))}
	sets, err := filepath.Glob(krmtest.Corpus(t, "nephio", "site", "e2e", "free5gc", "00[56]-*"))
	assert.NilError(t, err)
	for _, name := range sets {
		text, err := os.ReadFile(name)
		assert.NilError(t, err)
		in[filepath.Base(name)] = strings.ReplaceAll(string(text), "${BRANCH}", "main")
	}
	for _, nf := range []string{"upf", "smf", "amf"} {
		in = in.With("blueprints/pkg-example-"+nf+"-bp", stock(t, "free5gc/pkg-example-"+nf+"-bp"))
	}
	addOns, err := os.ReadDir(krmtest.Corpus(t, "nephio", "addons"))
	assert.NilError(t, err)
	for _, addOn := range addOns {
		in = in.With("blueprints/"+addOn.Name(), krmtest.Load(t, krmtest.Corpus(t, "nephio", "addons", addOn.Name())))
		in[addOn.Name()+".yaml"] = setOf(addOn.Name(), "[{repositorySelector: {}}]")
	}
	out := in.Must(t, named("fleet"))
	assert.Equal(t, len(placed(out)), 3*6+4)
	for _, edge := range []string{"edge01", "edge02"} {
		inSMF := func(file string) bool { return strings.HasPrefix(file, "sites/regional/free5gc-smf/") }
		assert.Assert(t, slices.ContainsFunc(mentions(out, "name: upf-"+edge), inSMF), edge)
	}
}

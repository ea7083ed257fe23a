package functions_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func withOverrides(t *testing.T, overrides ...string) files {
	return wholeExample(t).With("", files{"mine.yaml": docs(overrides...)})
}

// refusedOnce asserts that a run of fleet has one error, which holds all the parts.
func refusedOnce(t *testing.T, f files, parts ...string) {
	t.Helper()
	refused(t, f, "fleet", parts...)
	results := resultsOf(t, f, "fleet").String()
	assert.Equal(t, strings.Count(results, string(krm.Error)+": "), 1, results)
}

func TestOverridesThatTieMustAgreeOnAValuesShape(t *testing.T) {
	for _, values := range [][2]string{{"warn", "{x: 1}"}, {"{x: 1}", "warn"}, {"1", `"1"`}} {
		in := withOverrides(t, overrideOf("a", "values: {level: "+values[0]+"}"), overrideOf("b", "values: {level: "+values[1]+"}"))
		refusedOnce(t, in, "mine.yaml: Override b", "Override a in mine.yaml")
	}
}

func TestAFaultOfAnOverrideIsToldOnceWithItsFile(t *testing.T) {
	patched := func(patch string) string { return "packages: [log-agent]\npatches: [" + patch + "]" }
	for spec, want := range map[string]string{
		`values: {a: "${cluster.labels.zone}"}`:                                   "the cluster has no such label",
		patched(`{target: {kind: DaemonSet}, patch: 'spec: {a: "${HOME}"}'}`):     "has ${HOME}, and the package has no such value",
		patched(`{target: {name: "*"}, patch: 'spec: {a: b}'}`):                   `target.name "*" is not a regular expression`,
		patched(`{target: {kind: DaemonSet}, patch: 'spec: {a: b}', path: x}`):    "path is not a known field",
		patched(`{target: {kind: DaemonSet}, patch: '[{op: remove, path: /a}]'}`): "cannot take the patch of Override a in mine.yaml",
	} {
		refusedOnce(t, withOverrides(t, overrideOf("a", spec)), "mine.yaml", want)
	}
}

func TestAFaultOfASetIsToldOnceWithItsFile(t *testing.T) {
	for template, want := range map[string]string{
		`downstream: {packageExpr: 'repository.labels["zone"]'}`:  "no such key: zone",
		`downstream: {package: Agent}`:                            `gives the package "Agent"`,
		`downstream: {package: log-agent}`:                        "and so does PackageVariantSet",
		`pipeline: {mutators: [{image: "example.com/other:v1"}]}`: "has a step (example.com/other:v1) that is not a built-in function",
	} {
		in := webFleet(t).With("", wholeExample(t)).With("", files{"web.yaml": setOf("web", "[{repositorySelector: {}, template: {"+template+"}}]")})
		refusedOnce(t, in, "web.yaml", want)
	}
}

func TestABadStoredSettingNamesItsFile(t *testing.T) {
	refusedOnce(t, wholeExample(t).Replace(t, "fleet.yaml", "maxPeers: 250", "output: variant"), `fleet.yaml: Fleet settings: the setting output is "variant"`)
}

func TestASiteCanBeHeldBackOnTheRevisionOfItsClass(t *testing.T) {
	in := withOverrides(t, overrideOf("all", "packages: [upf]\nrevision: v2"), overrideOf("hold", "clusters: [edge01]\npackages: [upf]\nrevision: v1"))
	for name, text := range wholeExample(t) {
		if file, ok := strings.CutPrefix(name, "blueprints/upf/"); ok {
			in["blueprints/upf@v2/"+file] = strings.Replace(text, "Throughput: 2G", "Throughput: 8G", 1)
		}
	}
	out := settle(t, in, "fleet")
	assert.Assert(t, strings.Contains(out["sites/edge01/upf/upf.yaml"], "maxUplinkThroughput: 2G"))
	assert.Assert(t, strings.Contains(out["sites/edge02/upf/upf.yaml"], "maxUplinkThroughput: 8G"))
}

func TestAPatchOfTheCapacityThatThePipelineReplacesIsRefused(t *testing.T) {
	const patch = "packages: [upf]\npatches: [{target: {kind: NFDeployment}, patch: 'spec: {capacity: {maxSessions: 9}}'"
	refused(t, withOverrides(t, overrideOf("a", patch+"}]")), "fleet", "spec.capacity is patched, and then replaced")
	assert.Assert(t, !strings.Contains(resultsOf(t, withOverrides(t, overrideOf("a", patch+", stage: after}]")), "fleet").String(), "warning"))
}

func TestTheExamplesPatchSurvivesAnotherThatAddsAVariable(t *testing.T) {
	const proxy = `packages: [log-agent]
patches: [{target: {kind: DaemonSet}, patch: 'spec: {template: {spec: {containers: [{name: fluent-bit, env: [{name: PROXY, value: squid}]}]}}}'}]`
	agent := settle(t, withOverrides(t, overrideOf("a", proxy)), "fleet").Object(t, "sites/regional/log-agent/agent.yaml")
	values := map[string]string{}
	for _, variable := range agent.Get("spec", "template", "spec", "containers").Items()[0].Get("env").Items() {
		values[variable.Get("name").Text()] = variable.Get("value").Text()
	}
	assert.DeepEqual(t, values, map[string]string{"PROXY": "squid", "FLB_LOG_LEVEL": "debug"})
}

func TestAValueThatLooksLikeADateStaysText(t *testing.T) {
	in := withOverrides(t, overrideOf("a", "packages: [log-agent]\nvalues: {since: 2024-01-01}\n"+
		`patches: [{target: {kind: DaemonSet}, patch: 'metadata: {labels: {since: "${since}"}}'}]`))
	assert.Assert(t, strings.Contains(settle(t, in, "fleet")["sites/edge01/log-agent/agent.yaml"], `since: "2024-01-01"`))
}

func TestAnObjectInTwoPackagesOfAClusterIsFoundUnderBothOutputs(t *testing.T) {
	twice := files{"web.yaml": setOf("web", "[{repositories: [{name: edge01, packageNames: [a, b]}]}]")}
	in := webFleet(t).With("", wholeExample(t)).With("", twice)
	refused(t, in, "fleet", "is also deployed by sites/edge01/a/web.yaml")
	refused(t, in.Must(t, named("adopt")), "fleet output=variants", "is also deployed by sites/edge01/a/web.yaml")
}

func TestASetWithoutAnInjectorForItsClusterIsToldWhereToAddOne(t *testing.T) {
	set := setOf("upf", "[{repositories: [{name: regional}]}]")
	krmtest.Has(t, resultsOf(t, wholeExample(t).With("", files{"mine.yaml": set}), "fleet"), krm.Warning, "mine.yaml: PackageVariantSet upf", "template.injectors")
	mended := strings.Replace(set, "}]}]", "}], template: {injectors: [{nameExpr: repository.name}]}}]", 1)
	settle(t, wholeExample(t).With("", files{"mine.yaml": mended}), "fleet")
}

func TestAValueThatDiffersFromAnotherOnlyInCaseIsRefused(t *testing.T) {
	in := withOverrides(t, overrideOf("a", "clusters: [edge01]\nvalues: {loglevel: trace}"))
	refused(t, in, "fleet", "mine.yaml: Override a: spec.values.loglevel is read by nothing", "logLevel")
}

func TestOverridesThatAreNamedAfterTheirSitesEachGetTheirError(t *testing.T) {
	in := wholeExample(t)
	for _, site := range []string{"edge01", "edge02"} {
		in[site+".yaml"] = overrideOf(site, "clusters: ["+site+"]\npackages: [upf]\nvalues: {interface.networks: n9=ran}")
	}
	refused(t, in, "fleet", "Override edge01 in edge01.yaml")
	refused(t, in, "fleet", "Override edge02 in edge02.yaml")
}

func TestAnErrorAboutAPatchedObjectNamesThePatch(t *testing.T) {
	in := withOverrides(t, overrideOf("a", "packages: [upf]\npatches: [{target: {kind: Interface, name: n3}, patch: 'spec: {networkInstance: {name: typo}}'}]"))
	refusedOnce(t, in, `"typo" is not among`, "patched by Override a in mine.yaml: spec.patches[0]")
}

package functions_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func overrideOf(name, spec string) string {
	return "apiVersion: specialize.krm/v1alpha1\nkind: Override\nmetadata: {name: " + name + "}\nspec:\n  " + strings.ReplaceAll(strings.TrimSpace(spec), "\n", "\n  ") + "\n"
}

func setOf(name, targets string) string {
	return fmt.Sprintf("apiVersion: config.porch.kpt.dev/v1alpha2\nkind: PackageVariantSet\nmetadata: {name: %s}\n"+
		"spec:\n  upstream: {repo: blueprints, package: %[1]s, workspaceName: v1}\n  targets: %s\n", name, targets)
}

const webDeployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: web
spec:
  replicas: 1 # one is enough
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: proxy
        image: proxy:1
      - name: app
        image: app:1
        env:
        - name: MODE
          value: plain
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  namespace: web
data:
  port: "80"
`

// webFleet is the example's network functions, an add-on `web` on every cluster, and the given Overrides.
func webFleet(t *testing.T, overrides ...string) files {
	return exampleFleet(t).With("", files{
		"blueprints/web/Kptfile": kptfile("web"), "blueprints/web/web.yaml": webDeployment,
		"web.yaml": setOf("web", "[{repositorySelector: {}}]"), "overrides.yaml": docs(overrides...),
	})
}

// showValue is an Override that writes the value x of each site's web package to its ConfigMap.
func showValue(reference string) string {
	return overrideOf("show", "packages: [web]\npatches:\n- target: {kind: ConfigMap}\n  patch: |\n    - {op: add, path: /shown, value: \""+reference+"\"}\n"+
		"    - {op: add, path: /metadata/annotations/specialize.krm~1unchecked, value: 'true'}")
}

func shown(t *testing.T, out files, cluster string) string {
	return string(krmtest.Objects(t, out["sites/"+cluster+"/web/web.yaml"])[1].Get("shown").JSON())
}

func TestALaterRankAndAHigherPriorityWin(t *testing.T) {
	in := webFleet(t, showValue("${mnnvl.dialect}"),
		overrideOf("site", "clusters: [edge01, edge02]\npriority: -1\nvalues: {mnnvl.dialect: site}"),
		overrideOf("edge-high", "clusterSelector: {matchLabels: {tier: edge}}\npriority: 1\nvalues: {mnnvl: {dialect: high}}"),
		overrideOf("edge-low", "clusterSelector: {matchExpressions: [{key: tier, operator: NotIn, values: [core]}]}\nvalues: {mnnvl.dialect: low}"),
		overrideOf("all", "priority: 9\nvalues: {mnnvl.dialect: all}"),
	).Replace(t, "clusters.yaml", "  name: edge02\n", "  name: edge02\n  annotations: {mnnvl.specialize.krm/dialect: annotation}\n")
	out := settle(t, in, "fleet")
	for cluster, want := range map[string]string{"regional": "all", "edge03": "high", "edge01": "site", "edge02": "annotation"} {
		assert.Equal(t, shown(t, out, cluster), `"`+want+`"`)
	}
}

func TestReferencesKeepTheirTypeAndStayText(t *testing.T) {
	values := overrideOf("values", `values:
  count: 3
  id: "007"
  enabled: "True"
  trap: "a: b\n- ${count} # $${count}"
  limits: {cpu: 2, example.org/gpu: "${count}"}
  hosts: [a, "${cluster.name}"]`)
	more := overrideOf("more", "clusters: [edge01]\nvalues: {limits: {cpu: 4}}")
	for reference, want := range map[string]string{
		"${count}": `3`, "${count:string}": `"3"`, "${id}": `"007"`, "${id:int}": `7`, "${enabled:bool}": `true`, "n${count}": `"n3"`,
		"${trap}": `"a: b\n- 3 # ${count}"`, "$${count}": `"${count}"`, "${hosts}": `["a","edge01"]`,
		"${limits}": `{"cpu":4,"example.org/gpu":3}`, "${name}.${cluster.labels.region}": `"web.west"`,
	} {
		assert.Equal(t, shown(t, webFleet(t, values, more, showValue(reference)).Must(t, named("fleet")), "edge01"), want, reference)
	}
}

func TestAMistakeInAnOverrideIsRefused(t *testing.T) {
	for spec, parts := range map[string][]string{
		"cluster: [edge01]":                               {"spec.cluster is not a known field"},
		"clusters: [edge1]":                               {`has "edge1"`, "no such cluster"},
		"packages: [ufp]":                                 {`has "ufp"`, "no such package"},
		"clusterSelector:":                                {"has no labels"},
		"revision: v2":                                    {"needs spec.packages"},
		"packages: [upf]\nrevision: v2":                   {"blueprints/upf@v2"},
		"values: {name: x}":                               {"spec.values.name", "another name"},
		"values: {a: '${b}', b: '${a}'}":                  {"refers to itself"},
		"values: {a: '${typo}'}":                          {"${typo}", "no such value"},
		"values: {a: x, b: '${a:int}'}":                   {`a is "x"`},
		"values: {a: '${cluster.labels.zone}'}":           {"no such label"},
		"patches: [{patch: '- {op: remove}'}]":            {"needs a target"},
		"patches: [{target: {}, patch: '{a: ${b}}'}]":     {"not valid YAML", "put quotes"},
		"patches: [{target: {kind: Job}, patch: 'a: b'}]": {"matches no object"},
		"packages: [web, upf]\npatches: [{target: {kind: Deployment}, patch: 'a: b'}]":  {"matches no object in edge01/upf, edge02/upf, edge03/upf"},
		"patches: [{target: {kind: Deployment}, patch: '[{op: remove, path: /no/x}]'}]": {"Deployment web/web", "Override bad in overrides.yaml: spec.patches[0]"},
	} {
		refused(t, webFleet(t, overrideOf("bad", spec)), "fleet", parts...)
	}
	refused(t, webFleet(t, overrideOf("a", "values: {x: 1}"), overrideOf("b", "values: {x: 2}")), "fleet", "Override a", "Override b", "priority")
}

func TestAnEmptyRingGetsOneWarningAndChangesNothing(t *testing.T) {
	plain := settle(t, webFleet(t), "fleet")
	for _, ring := range []string{"clusters:", "clusters: []", "clusterSelector: {matchLabels: {ring: '0'}}"} {
		in := webFleet(t, overrideOf("ring", ring+"\npatches: [{target: {kind: Job}, patch: 'a: ${unknown}'}]"))
		out, results := in.Run(t, named("fleet"))
		assert.Equal(t, strings.Count(results.String(), "Override ring"), 1)
		krmtest.Has(t, results, krm.Warning, "selects no cluster")
		assert.DeepEqual(t, changed(plain, out), []string{"overrides.yaml"})
	}
}

func TestAStrategicMergeGoesByNameAndCanDropAnObject(t *testing.T) {
	out := settle(t, webFleet(t, overrideOf("edge", `
clusters: [edge01]
values: {mode: "no"}
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {replicas: 2, template: {spec: {containers: [{name: app, env: [{name: MODE, value: "${mode}"}]}]}}}
- patch: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: web}, $patch: delete}`)), "fleet")
	assert.Equal(t, out["sites/edge02/web/web.yaml"], webDeployment)
	assert.Equal(t, string(out.Object(t, "sites/edge01/web/web.yaml").Get("spec", "template", "spec", "containers").JSON()),
		`[{"name":"proxy","image":"proxy:1"},{"name":"app","image":"app:1","env":[{"name":"MODE","value":"no"}]}]`)
	assert.Assert(t, strings.Contains(out["sites/edge01/web/web.yaml"], "replicas: 2 # one is enough"))
}

func TestOnlyAPatchAfterThePipelineReachesGeneratedObjects(t *testing.T) {
	const label = "packages: [upf]\npatches:\n- target: {kind: NetworkAttachmentDefinition, name: .*-n3}\n  patch: 'metadata: {labels: {plane: user}}'"
	refused(t, webFleet(t, overrideOf("nads", label)), "fleet", "stage: after")
	out := settle(t, webFleet(t, overrideOf("nads", label+"\n  stage: after")), "fleet")
	assert.Equal(t, len(mentions(out.Without("overrides.yaml"), "plane: user")), 3)
}

func TestOnePatchAndAValueGiveEachSiteItsOwnCell(t *testing.T) {
	in, overrides := webFleet(t), []string{showValue("${cell}")}
	var clusters []string
	for i := range 27 {
		clusters = append(clusters, cluster(fmt.Sprint("du", i)))
		overrides = append(overrides, overrideOf(fmt.Sprint("du", i), fmt.Sprintf("clusters: [du%d]\nvalues: {cell: %d}", i, 100+i)))
	}
	out := settle(t, in.Without("topology.yaml").With("", files{"clusters.yaml": docs(clusters...), "overrides.yaml": docs(overrides...)}), "fleet")
	for i := range 27 {
		assert.Equal(t, shown(t, out, fmt.Sprint("du", i)), fmt.Sprint(100+i))
	}
}

func TestARevisionUpgradesOneSiteInPlaceAndBack(t *testing.T) {
	in := exampleFleet(t)
	for name, text := range exampleFleet(t) {
		if file, ok := strings.CutPrefix(name, "blueprints/upf/"); ok {
			in["blueprints/upf@v2/"+file] = strings.ReplaceAll(text, "maxUplinkThroughput: 2G", "maxUplinkThroughput: 8G")
		}
	}
	before := settle(t, in, "fleet")
	canary := settle(t, before.With("", files{"ring.yaml": overrideOf("ring", "clusters: [edge02]\npackages: [upf]\nrevision: v2")}), "fleet")
	assert.DeepEqual(t, changed(before, canary), []string{"ring.yaml", "sites/edge02/upf/upf.yaml", "sites/regional/smf/control-plane/config_smf-regional-upf-edge02.yaml"})
	assert.Equal(t, canary["sites/edge02/upf/upf.yaml"], strings.ReplaceAll(before["sites/edge02/upf/upf.yaml"], "2G", "8G"))
	assert.Equal(t, diff(before, settle(t, canary.Without("ring.yaml"), "fleet")), "")

	refused(t, in.Replace(t, "topology.yaml", "packageName: upf, revision: v1", "packageName: upf, revision: v7"), "fleet", "revision v7", "[v2]")
	assert.Assert(t, !strings.Contains(resultsOf(t, in, "fleet").String(), "revision"))
}

func TestVariantsRefuseWhatPorchCannotDo(t *testing.T) {
	replicas := overrideOf("big", "packages: [web]\npatches: [{target: {kind: Deployment}, patch: 'spec: {replicas: 3}'}]")
	adopted := webFleet(t, replicas).Must(t, named("adopt"), "exec=true")
	assert.Assert(t, strings.Contains(settle(t, adopted, "fleet", "output=variants")["variants/edge01.yaml"], "replicas: 3"))
	refused(t, adopted.Without("blueprints/web/").With("blueprints/web", files{"Kptfile": kptfile("web"), "web.yaml": webDeployment}),
		"fleet output=variants", "specialize adopt blueprints/web")

	// The pipeline copies the patched field only while it is there, so nothing takes the copy back.
	copying := webFleet(t, overrideOf("copy", "packages: [web]\npatches: [{target: {kind: ConfigMap}, patch: '[{op: replace, path: /metadata/name, value: extra}]'}]")).
		With("blueprints/web", files{
			"Kptfile": kptfile("web") + "pipeline:\n  mutators:\n  - {exec: specialize apply-replacements, configPath: copy.yaml}\n",
			"copy.yaml": "apiVersion: fn.kpt.dev/v1alpha1\nkind: ApplyReplacements\nmetadata: {name: copy, annotations: {config.kubernetes.io/local-config: 'true'}}\n" +
				"replacements:\n- sourceValue: x\n  targets: [{select: {name: extra}, fieldPaths: [data.added], options: {create: true}}]\n",
		}).Must(t, named("adopt"), "exec=true")
	refused(t, copying, "fleet output=variants", "Override copy in overrides.yaml: spec.patches[0] cannot be undone", "data.added")

	byHand := "apiVersion: config.porch.kpt.dev/v1alpha1\nkind: PackageVariant\nmetadata: {name: own}\nspec:\n" +
		"  upstream: {repo: blueprints, package: upf, workspaceName: v1}\n  downstream: {repo: regional, package: upf}\n  injectors: [{name: regional}, {name: regional-upf}]\n"
	in := adopted.With("", files{"own.yaml": byHand, "more.yaml": overrideOf("more", "values: {unused: 1}")})
	in.Must(t, named("fleet"), "output=variants")
	refused(t, in.Replace(t, "more.yaml", "unused: 1", "nfdeploy.capacity: {maxSessions: 5}"), "fleet output=variants", "PackageVariant own", "written by hand")
}

func TestAStepsOwnConfigHidesAnOverrideWithAWarning(t *testing.T) {
	in := webFleet(t, overrideOf("move", "packages: [upf]\nvalues: {interface.networks: {n4: internet}}")).
		Replace(t, "blueprints/upf/Kptfile", "  - exec: specialize all", "  - exec: specialize interface -- networks=n4=control\n  - exec: specialize all")
	krmtest.Has(t, resultsOf(t, in, "fleet"), krm.Error, "networks", "hides an Override")
}

func TestStoredSettingsApplyUntilAnArgumentReplacesThem(t *testing.T) {
	stored := func(name, spec string) string {
		return "apiVersion: specialize.krm/v1alpha1\nkind: Fleet\nmetadata: {name: " + name + ", annotations: {specialize.krm/default: 'true'}}\nspec: {" + spec + "}\n"
	}
	in := exampleFleet(t).With("", files{"fleet.yaml": stored("a", "maxPeers: 2")})
	refused(t, in, "fleet", "more than maxPeers (2)")
	in.Must(t, named("fleet"), "maxPeers=3")
	in.Replace(t, "fleet.yaml", "'true'", "'false'").Must(t, named("fleet"))
	refused(t, in.With("", files{"other.yaml": stored("b", "")}), "fleet", "Fleet b", "keep it on one")
	refused(t, in.Replace(t, "fleet.yaml", "kind: Fleet", "kind: Flete"), "fleet", "fleet.yaml", "write Fleet")
	refused(t, in.With("", files{"fleet.yaml": stored("a", "scoep: region")}), "fleet", "fleet.yaml", `"scoep"`)

	pruning := settle(t, in.With("", files{"fleet.yaml": stored("a", "prune: true")}), "fleet").Replace(t, "topology.yaml", "name: amf\n    cluster", "name: amf2\n    cluster")
	krmtest.Has(t, resultsOf(t, pruning, "fleet"), krm.Warning, "has prune, which is ignored")
	refused(t, pruning, "fleet", "would be removed")

	config := krmtest.Objects(t, "apiVersion: specialize.krm/v1alpha1\nkind: Fleet\nmetadata: {name: other}\n")[0]
	input := krmtest.Args()
	input.Config = config
	assert.Assert(t, !named("fleet").Run(in.List(t), input).Failed(), "a functionConfig replaces the stored settings whole")
}

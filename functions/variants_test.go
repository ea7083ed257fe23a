package functions_test

import (
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func forPorch(t *testing.T, fleet files) files {
	t.Helper()
	return settle(t, fleet.Must(t, named("adopt")), "fleet", "output=variants")
}

func packageContext(t *testing.T, out files, cluster, pkg string) krm.Field {
	t.Helper()
	objects := krmtest.Objects(t, out["variants/"+cluster+".yaml"])
	i := slices.IndexFunc(objects, func(o *krm.Object) bool { return o.Get("spec", "downstream", "package").Text() == pkg })
	assert.Assert(t, i >= 0)
	return objects[i].Get("spec", "packageContext")
}

// draftOf renders one package alone, as Porch would, and returns it with why it is not ready.
func draftOf(t *testing.T, fleet files, dir string) (files, string) {
	t.Helper()
	draft := files{}
	for name, text := range fleet.Must(t, named("expand")) {
		if within, ok := strings.CutPrefix(name, dir+"/"); ok {
			draft[within] = text
		}
	}
	draft = draft.Must(t, named("render"))
	return draft, strings.Join(draft.List(t).Packages()[0].NotReady(), "\n")
}

func TestADraftIsNotReadyWhileWhatIsInjectedIsStale(t *testing.T) {
	before := forPorch(t, webFleet(t, showValue("earlier")))
	for dir, stale := range map[string]files{
		"sites/edge01/upf": before.Replace(t, "variants/edge01.yaml", "10.4.0.2:", "10.4.0.50:"),
		"sites/edge02/upf": before.Replace(t, "clusters.yaml", "masterInterface: eth1", "masterInterface: eth2"),
		"sites/edge01/web": before.Replace(t, "variants/edge01.yaml", "earlier", "later"),
	} {
		_, why := draftOf(t, before, dir)
		assert.Check(t, is.Equal(why, ""), dir)
		_, why = draftOf(t, stale, dir)
		assert.Check(t, is.Contains(why, "is not the one that the variant was written for"), dir)
	}

	// An API server sorts keys, and drops those that are null.
	_, why := draftOf(t, before.Replace(t, "clusters.yaml", "  clusterName: edge01\n", "  extra: null\n  clusterName: \"edge01\"\n"), "sites/edge01/upf")
	assert.Equal(t, why, "")
}

func TestAVariantChangesWithItsWorkloadCluster(t *testing.T) {
	before := forPorch(t, exampleFleet(t))
	after := forPorch(t, before.Replace(t, "clusters.yaml", "bond0", "bond1"))
	assert.DeepEqual(t, changed(before, after), []string{"clusters.yaml", "variants/regional.yaml"})
	draft, why := draftOf(t, after, "sites/regional/amf")
	assert.Equal(t, why, "")
	assert.Assert(t, len(mentions(draft, "bond1.")) > 0)
}

func TestReleasedVariantsStayReadyAndThenGetTheirSliceFirst(t *testing.T) {
	released := krmtest.Load(t, krmtest.Root()+"/testdata/released/cc47ba5/variants")
	_, why := draftOf(t, released, "sites/edge01/upf")
	assert.Equal(t, why, "")

	out := settle(t, released.Replace(t, "variants/edge01.yaml", "  injectors:", "  # by hand\n  injectors:"), "fleet", "output=variants")
	assert.Equal(t, krmtest.Objects(t, out["variants/edge01.yaml"])[0].Type().Kind, "SitePlan")
	assert.Check(t, is.Contains(out["variants/edge01.yaml"], "# by hand"))

	// Blueprints that were adopted without the patch steps check the digest too.
	_, why = draftOf(t, out.Replace(t, "variants/edge01.yaml", "10.3.0.2:", "10.3.0.50:"), "sites/edge01/upf")
	assert.Check(t, is.Contains(why, "is not the one that the variant was written for"))
}

func TestASettingThatGoesIsRemovedUntilItReturns(t *testing.T) {
	before := forPorch(t, exampleFleet(t))
	const capacity = "      capacity:\n        maxDownlinkThroughput: 10G\n"
	after := forPorch(t, before.Replace(t, "topology.yaml", capacity, ""))
	assert.DeepEqual(t, packageContext(t, after, "edge01", "upf").Get("removeKeys").Strings(), []string{"nfdeploy.capacity"})
	returned := forPorch(t, after.With("", files{"topology.yaml": before["topology.yaml"]}))
	assert.Assert(t, !packageContext(t, returned, "edge01", "upf").Get("removeKeys").Exists())
}

const ownContext = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: kptfile.kpt.dev\n  annotations: {config.kubernetes.io/local-config: 'true'}\ndata: {name: web, port: '81'}\n"

func TestAVariantCarriesTheBlueprintsOwnContext(t *testing.T) {
	in := webFleet(t, overrideOf("one", "clusters: [edge01]\npackages: [web]\nvalues: {port: '82'}")).With("", files{"blueprints/web/package-context.yaml": ownContext})
	out := forPorch(t, in)
	assert.Equal(t, packageContext(t, out, "edge01", "web").Get("data", "port").Text(), "82")
	assert.Equal(t, packageContext(t, out, "edge02", "web").Get("data", "port").Text(), "81")

	byHand := in.Without("web.yaml", "overrides.yaml").With("", files{"by-hand.yaml": `{apiVersion: config.porch.kpt.dev/v1alpha1, kind: PackageVariant, metadata: {name: web},
  spec: {upstream: {repo: blueprints, package: web, revision: 1}, downstream: {repo: edge01, package: web}, injectors: [{name: edge01-web}]}}`,
		"overrides.yaml": ""}).Must(t, named("adopt"))
	refused(t, byHand, "fleet output=variants", "spec.upstream.revision is ignored by Porch", "workspaceName: v1")
	byHand = byHand.Replace(t, "by-hand.yaml", "revision: 1", "workspaceName: v1")
	refused(t, byHand, "fleet output=variants", "lacks the blueprint's keys port")
	byHand = byHand.Replace(t, "by-hand.yaml", "injectors:", "packageContext: {data: {port: '80'}}, injectors:")
	warned(t, byHand, "fleet output=variants", "nothing makes the Namespace web on edge01")
}

func TestABlueprintMustSurviveItsFirstRenderUnderPorch(t *testing.T) {
	withStep := func(image, config string) files {
		return webFleet(t).With("blueprints/web", files{
			"Kptfile":              kptfile("web") + "pipeline:\n  mutators:\n  - {image: " + image + ", configPath: config.yaml}\n",
			"package-context.yaml": ownContext,
			"config.yaml":          "apiVersion: fn.kpt.dev/v1alpha1\nmetadata: {name: config, annotations: {config.kubernetes.io/local-config: 'true'}}\n" + config,
		}).Must(t, named("adopt"))
	}
	replaces := withStep("gcr.io/kpt-fn/apply-replacements:v0.1.1", `kind: ApplyReplacements
replacements:
- source: {kind: ConfigMap, name: kptfile.kpt.dev, fieldPath: data.port}
  targets: [{select: {kind: ConfigMap, name: web}, fieldPaths: [data.port]}]
`)
	draft, _ := draftOf(t, forPorch(t, replaces), "sites/edge01/web")
	assert.Check(t, is.Contains(draft["web.yaml"], `port: "81"`))
	refused(t, replaces.Replace(t, "blueprints/web/config.yaml", "fieldPath: data.port", "fieldPath: data.prot"), "fleet output=variants", "data.prot is missing")

	script := withStep("gcr.io/kpt-fn/starlark:v0.5.0", `kind: StarlarkRun
source: |
  port = [o for o in ctx.resource_list["items"] if o["metadata"]["name"] == "kptfile.kpt.dev"][0]["data"]["port"]
`)
	script.Must(t, named("fleet"))
	refused(t, script, "fleet output=variants", "blueprints/web", "fails on Porch's first render")
}

func TestOnePackageMakesANamespaceThatNoBlueprintDeclares(t *testing.T) {
	out := forPorch(t, exampleFleet(t))
	amf, _ := draftOf(t, out, "sites/regional/amf")
	made := amf.Object(t, "specialize-namespaces.yaml")
	inSites := krmtest.Objects(t, exampleFleet(t).Must(t, named("fleet"))["sites/regional/namespaces.yaml"])
	assert.Equal(t, string(made.Root().JSON()), string(inSites[0].Root().JSON()))
	assert.Equal(t, diff(amf, amf.Must(t, named("render"))), "")
	makers := func(out files) int {
		return strings.Count(out["variants/regional.yaml"], "make-namespaces: control-plane")
	}
	assert.Equal(t, makers(out), 1)
	assert.Assert(t, !strings.Contains(out["variants/edge01.yaml"], "make-namespaces"), "the UPF declares its own")

	// The next package takes over when that one goes, and keeps the Namespace when it returns.
	without := settle(t, out.Replace(t, "topology.yaml", "  - name: amf\n    clusterSelector:\n      matchLabels: {tier: core}", "  - name: amf\n    clusterSelector:\n      matchLabels: {tier: none}"),
		"fleet", "output=variants", "prune=true")
	for _, later := range []files{without, forPorch(t, without.With("", files{"topology.yaml": out["topology.yaml"]}))} {
		assert.Equal(t, packageContext(t, later, "regional", "smf").Get("data", "make-namespaces").Text(), "control-plane")
		assert.Equal(t, makers(later), 1)
	}
}

func TestWhatPorchRefusesOrIgnoresIsRefused(t *testing.T) {
	adopted := exampleFleet(t).Must(t, named("adopt"))
	dotted := adopted.With("", files{"more.yaml": cluster("edge01.west", "tier: edge")})
	dotted.Must(t, named("fleet"))
	refused(t, dotted, "fleet output=variants", "edge01.west", "no dot in a Repository's name")
	refused(t, dotted, "bootstrap gitURL=https://git.example.org/{cluster}.git", "edge01.west", "has a dot")
	refused(t, adopted, "bootstrap gitURL=ssh://git@git.example.org/{cluster}.git", "Porch takes no SSH key")
	refused(t, adopted.Replace(t, "topology.yaml", "  - name: amf\n", "  - name: amf.a\n"), "fleet output=variants", "no dot in a package's name")

	semantic := adopted.Replace(t, "topology.yaml", "amf, revision: v1}", "amf, revision: v1.2.0}")
	warned(t, semantic, "fleet output=variants", "no revision number to amf/v1.2.0")
	refused(t, forPorch(t, semantic).Replace(t, "topology.yaml", "v1.2.0", "v1.3.0"), "fleet output=variants", "Porch would stay on v1.2.0")
}

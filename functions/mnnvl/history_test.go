package mnnvl_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions/mnnvl"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func TestAnUpdateIsCheckedAgainstWhatRuns(t *testing.T) {
	a, b := clique("a", group("x"), gpuPod), clique("b", group("z"), gpuPod)
	cliques := func(cliques ...string) string { return pcs{cliques: cliques}.String() }
	exported := func(metadata string) string { return pcs{metadata: metadata}.String() }
	const notAdded = "KEY|is not added|recreate=ml/serve"
	runRows(t, []row{
		{name: "22 same, feature now off", dialects: both, previous: with(on), input: with(on), settings: "enabled=false"},
		{name: "22 reordered", dialects: "group", previous: cliques(a, b), input: cliques(b, a)},
		{name: "22 the upgrade trap", dialects: "group", previous: with(auto("enabled")), input: with(auto("enabled")), warns: "ignores|recreate="},
		{name: "23 has GPUs", dialects: both, previous: with(), input: with(), warns: notAdded},
		{name: "23 gains GPUs", dialects: both, previous: running(cpuPod), input: with(), warns: notAdded},
		{name: "24 added", dialects: both, previous: with(), input: with(off), fails: `was absent|now be "OFF"`},
		{name: "24 changed", dialects: both, previous: with(on), input: with(off), fails: `was "ON"|now be "OFF"`},
		{name: "24 on a clique", dialects: "group", previous: cliques(a, b), input: cliques(clique("b", group("x"), gpuPod), a), fails: `cliques[0]|was "z"|now be "x"`},
		{name: "24 by migration", dialects: "group", previous: with(auto("enabled")), input: with(auto("enabled")), settings: "migrate=true", fails: "KEY|was absent"},
		{name: "25 written again", dialects: both, previous: with(on), input: with(), want: enrolled},
		{name: "25 migrated again", dialects: both, previous: with(on), input: with(auto("true")), settings: "migrate=true", want: enrolled},
		{name: "25 opt-out removed", dialects: both, previous: with(off), input: with(), fails: `was "OFF"`},
		{name: "25 feature now off", dialects: both, previous: with(on), input: with(), settings: "enabled=false", fails: `was "ON"|now be absent|recreate=`},
		{name: "25 another group", dialects: "group", previous: with(on), input: with(), settings: "group=g", fails: `was "default"|now be "g"`},
		{name: "25 another dialect", dialects: "group", previous: with(auto("enabled")), input: with(), fails: autoKey + "|now be absent", warns: notAdded},
		{name: "25 on a clique", dialects: "group", previous: cliques(a, b), input: cliques(a, clique("b", "", gpuPod)), fails: "cliques[1]|now be absent"},
		{name: "a new clique is checked", dialects: "group", previous: cliques(a), input: cliques(a, b), settings: "enabled=false", fails: "cliques[1]|not enabled"},
		{name: "another name", dialects: both, previous: pcs{name: "other"}.String(), input: with(), want: enrolled},
		{name: "another namespace", dialects: both, previous: pcs{namespace: "web"}.String(), input: with(), want: enrolled},
		{name: "no namespace", dialects: both, previous: with(), input: pcs{namespace: "null"}.String(), warns: "is not added"},
		{name: "no namespace, and two to match", dialects: both, previous: with(on) + "---\n" + pcs{namespace: "web"}.String(),
			input: pcs{namespace: "null"}.String(), fails: "matches 2 sets"},
		{name: "an empty dump wins over a uid", dialects: both, previous: `{"apiVersion": "v1", "kind": "List", "items": []}`, input: exported("uid: u"), want: enrolled},
		{name: "a file's name", dialects: both, previous: "old.yaml", input: with(), fails: "previous=@FILE"},
		{name: "a file of other things", dialects: both, previous: theirDomain, input: with(), want: enrolled, notes: "holds no PodCliqueSet"},
		{name: "an empty file", dialects: both, previous: "\n", input: with(), want: enrolled, warns: "previous is empty"},
		{name: "a local-config copy", dialects: both, input: with() + "---\n" + with(krm.LocalConfig+`: "true"`), warns: notAdded},
		{name: "uid", dialects: both, input: exported("uid: u"), warns: notAdded},
		{name: "resourceVersion", dialects: both, input: exported(`resourceVersion: "7"`), warns: notAdded},
		{name: "creationTimestamp", dialects: both, input: exported("creationTimestamp: 2026-01-01T00:00:00Z"), warns: notAdded},
		{name: "null creationTimestamp", dialects: both, input: exported("creationTimestamp: null"), want: enrolled},
		{name: "exported, feature off", dialects: both, input: pcs{metadata: "uid: u", annotations: on}.String(), settings: "enabled=false"},
		{name: "recreate", dialects: both, previous: with(off), input: with(), settings: "recreate=serve", want: enrolled, warns: "delete it"},
		{name: "recreate in a namespace", dialects: both, previous: with(), input: with(), settings: "recreate=ml/serve", want: enrolled, warns: "delete it"},
		{name: "recreate mistyped", dialects: both, previous: with(), input: with(), settings: "recreate=web/serve", warns: `"web/serve"|no PodCliqueSet`},
	})
}

func cluster(name, annotations string) string {
	return fmt.Sprintf("apiVersion: infra.nephio.org/v1alpha1\nkind: WorkloadCluster\nmetadata: {name: site, annotations: {%s}}\nspec: {clusterName: %s}\n", annotations, name)
}

const kptfile = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: inference}\n"

func TestTheRecordKeepsWhatWasDeployed(t *testing.T) {
	f := mnnvl.Function()
	first := krmtest.Files{"Kptfile": kptfile, "site.yaml": cluster("edge01", ""), "set.yaml": with()}.Must(t, f, "record=true", "dialect=group")
	assert.Assert(t, first.Object(t, "mnnvl-record.yaml").IsLocalConfig())

	later, results := first.Run(t, f, "enabled=true", "dialect=group")
	assert.DeepEqual(t, later, first)
	krmtest.Has(t, results, krm.Warning, "is not added", "in the record")

	_, results = first.Replace(t, "set.yaml", "worker, annotations: {}", "worker, annotations: {"+group("none")+"}").Run(t, f, "dialect=group")
	krmtest.Has(t, results, krm.Error, "cliques[0]", "was absent")

	clone := first.Replace(t, "site.yaml", "edge01", "edge02").Must(t, f, "enabled=true", "dialect=group")
	assert.Equal(t, marksOf(clone.Object(t, "set.yaml")), groupKey+"=default")
	assert.Equal(t, clone.Object(t, "mnnvl-record.yaml").Get("spec", "site").Text(), "edge02")

	recreated := first.Must(t, f, "enabled=true", "dialect=group", "recreate=serve")
	assert.Equal(t, marksOf(recreated.Object(t, "set.yaml")), groupKey+"=default")
	assert.DeepEqual(t, recreated.Must(t, f, "enabled=false", "dialect=group"), recreated)

	assert.DeepEqual(t, first.Must(t, f, "record=false"), first.Without("mnnvl-record"))
	assert.DeepEqual(t, first.Without("set").Must(t, f), first.Without("set", "mnnvl-record"))
}

// regenerate runs the function on a blueprint as a driver does that has the last output.
func regenerate(t *testing.T, blueprint, last krmtest.Files, settings ...string) (krmtest.Files, krm.Results) {
	list, in := blueprint.List(t), krmtest.Args(settings...)
	in.Host.Previous = last.List(t).Items()
	if results := mnnvl.Function().Run(list, in); results.Failed() {
		return last, results
	}
	return krmtest.FilesOf(t, list), nil
}

func TestGeneratedOutputIsMatchedAfterItsNamespaceWasSet(t *testing.T) {
	last := krmtest.Files{"sites/edge01/inference/set.yaml": pcs{namespace: "edge01", annotations: group("default")}.String()}
	_, results := regenerate(t, krmtest.Files{"set.yaml": with()}, last, "dialect=group")
	krmtest.Has(t, results, krm.Error, "as last generated", "now be absent")
}

func TestGeneratedOutputIsMatchedByPackage(t *testing.T) {
	site := krmtest.Files{"Kptfile": kptfile, "set.yaml": with()}
	last := krmtest.Files{}.With("old", site)
	out, results := regenerate(t, last.With("new", site), last, "enabled=true", "dialect=auto")
	assert.Assert(t, !results.Failed(), results)
	assert.Equal(t, marksOf(out.Object(t, "old/set.yaml")), "")
	assert.Equal(t, marksOf(out.Object(t, "new/set.yaml")), autoKey+"=enabled")
}

func TestNoChangeOfSettingsOrBlueprintFlipsADeployedSet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	updates := 0
	for range 150 {
		var last krmtest.Files
		for range 6 {
			blueprint := krmtest.Files{"set.yaml": pcs{
				annotations: pick("", "", "", auto("enabled"), auto(`"false"`), group("none"), group("default")),
				pod:         pick(gpuPod, gpuPod, cpuPod, channelPod),
			}.String(), "domain.yaml": theirDomain}
			settings := []string{
				"enabled=" + pick("true", "true", "false"), "dialect=" + pick(strings.Fields(both)...),
				"group=" + pick("default", "g"), "migrate=" + pick("true", "false"),
			}
			out, results := regenerate(t, blueprint, last, settings...)
			if last != nil && !results.Failed() {
				updates++
				assert.DeepEqual(t, out.Object(t, "set.yaml").Get("metadata", "annotations").StringMap(),
					last.Object(t, "set.yaml").Get("metadata", "annotations").StringMap())
			}
			last = out
		}
	}
	assert.Assert(t, updates > 100, updates)
}

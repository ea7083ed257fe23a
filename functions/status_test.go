package functions_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func trackerOf(clusters ...string) string {
	var entries []string
	for _, c := range clusters {
		entries = append(entries, fmt.Sprintf("{id: upf--%s, clusterName: %[1]s, nfType: upf}", c))
	}
	return "apiVersion: topology.nephio.org/v1alpha1\nkind: NFTopoTracker\nmetadata:\n  name: core\nspec:\n  nfInstances: [" + strings.Join(entries, ", ") + "]\n"
}

// kubectlList has its kind last, as kubectl prints it.
func kubectlList(items ...string) string {
	return "apiVersion: v1\nitems: [" + strings.Join(items, ", ") + "]\nkind: List\nmetadata: {resourceVersion: \"\"}\n"
}

// runningNF takes conditions such as "Reconciling=False Available".
func runningNF(name, provider, conditions string) string {
	var entries []string
	for word := range strings.FieldsSeq(conditions) {
		conditionType, status, _ := strings.Cut(word+"=True", "=")
		entries = append(entries, fmt.Sprintf("{type: %s, status: %q}", conditionType, strings.TrimSuffix(status, "=True")))
	}
	return fmt.Sprintf("{apiVersion: workload.nephio.org/v1alpha1, kind: NFDeployment, metadata: {name: %s, namespace: nf}, spec: {provider: %s}, status: {conditions: [%s]}}",
		name, provider, strings.Join(entries, ", "))
}

func runningDeployment(name string, available int) string {
	return fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: nf}, spec: {replicas: 1}, "+
		"status: {replicas: 1, updatedReplicas: 1, availableReplicas: %d}}", name, available)
}

// countsOf runs status, and gives the tracker's targeted, ready, available and stalled counts, and its conditions.
func countsOf(t *testing.T, f files, settings ...string) (string, krm.Results) {
	t.Helper()
	out, results := f.Run(t, named("status"), settings...)
	assert.Assert(t, !results.Failed(), "%s", results)
	s := out.Object(t, "tracker.yaml").Get("status")
	return fmt.Sprint(s.Get("targetedNFs").Int(), s.Get("readyNFs").Int(), s.Get("availableNFs").Int(), s.Get("stalledNFs").Int(), s.Get("conditions").Strings()), results
}

func opensTheGate(t *testing.T, f files, settings ...string) bool {
	t.Helper()
	in := krmtest.Args(settings...)
	in.Host.Directory, in.Host.RequireReady = true, true
	return !named("status").Run(f.List(t), in).Failed()
}

// upAndRunning is a fleet made from the example, with dumps in which everything is ready.
func upAndRunning(t *testing.T, fleet files) files {
	dir := filepath.Join(krmtest.Root(), "examples", "status")
	return fleet.With("observed", krmtest.Load(t, filepath.Join(dir, "observed"))).With("observed", krmtest.Load(t, filepath.Join(dir, "later")))
}

func TestStatusDecisionTable(t *testing.T) {
	nephio := func(conditions string) string { return kubectlList(runningNF("upf", "upf.example.org", conditions)) }
	started := runningNF("upf", "upf.free5gc.io", "Reconciling=False Available")
	const absent = ""
	for _, c := range []struct {
		name   string
		dumps  []string
		strict bool
		counts string
		says   []string
	}{
		{"3 of 3 ready", []string{nephio("Ready"), nephio("Ready"), nephio("Ready")}, false, "3 3 3 0 [Ready]",
			[]string{"Ready=True (AllNFsReady)", "Stalled=False", "Peering=False", "Reconciling=False"}},
		{"1 ready and 2 peering", []string{nephio("Ready"), nephio("Peering"), nephio("Peering")}, false, "3 1 3 0 [Peering Reconciling]",
			[]string{"Ready=False (SomeNFsReady): waiting for upf--c1, upf--c2"}},
		{"both ready and stalled", []string{nephio("Ready Stalled")}, false, "1 0 0 1 [Stalled]", []string{"upf--c0 is stalled: it reports both Ready=True and Stalled=True"}},
		{"free5GC, strict", []string{kubectlList(started, runningDeployment("upf", 1))}, true, "1 0 1 0 []", []string{"does not report Ready"}},
		{"free5GC, translated", []string{kubectlList(started)}, false, "1 1 1 0 [Ready]", []string{"not checked on c0"}},
		{"free5GC, whose Deployment disagrees", []string{kubectlList(started, runningDeployment("upf", 0))}, false, "1 0 0 0 [Reconciling]",
			[]string{"Deployment upf has 0 of 1 replicas available"}},
		{"free5GC, beside another's Deployment", []string{kubectlList(started, runningDeployment("web", 0))}, false, "1 0 1 0 []", []string{"has no Deployment in the dump"}},
		{"free5GC, last Stalled=False", []string{kubectlList(runningNF("upf", "upf.free5gc.io", "Available Stalled=False"))}, false, "1 0 0 1 [Stalled]",
			[]string{"upf--c0 is stalled: its operator reports a replica failure"}},
		{"OAI RAN, whose Deployment has a name of its own", []string{kubectlList(runningNF("upf", "du.openairinterface.org", "resourceCreation"), runningDeployment("oai-du", 0))},
			false, "1 0 0 0 [Reconciling]", []string{"Deployment oai-du has 0 of 1"}},
		{"absent from its dump, and no dump", []string{kubectlList(runningDeployment("coredns", 1)), absent}, false, "2 0 0 0 []",
			[]string{"upf--c0 is missing", "upf--c1 is unknown: there is no dump of cluster c1"}},
		{"observed but not expected", []string{kubectlList(started, runningNF("stray", "smf.free5gc.io", "Stalled"))}, false, "1 1 1 0 [Ready]",
			[]string{"warning: observed/c0.yaml: NFDeployment nf/stray: runs on cluster c0, which is not meant to have it"}},
		{"being deleted", []string{strings.Replace(nephio("Ready"), "namespace: nf", "namespace: nf, deletionTimestamp: '2026-01-01T00:00:00Z'", 1)}, false, "1 0 0 0 []",
			[]string{"is being deleted"}},
		{"known by its label among two of its type", []string{kubectlList(runningNF("a", "upf.example.org", "Stalled"),
			strings.Replace(runningNF("b", "upf.example.org", "Ready"), "namespace: nf", "namespace: nf, labels: {nephio.org/nf-site-id: upf--c0}", 1))}, false, "1 1 1 0 [Ready]", nil},
		{"one of two of its type", []string{kubectlList(runningNF("a", "upf.example.org", "Ready"), runningNF("b", "upf.example.org", "Ready"))}, false, "1 0 0 0 []",
			[]string{"label that nephio.org/nf-site-id=upf--c0"}},
		{"nothing targeted", nil, false, "0 0 0 0 []", []string{"Ready=False (NoNFsReady)", "is empty, so nothing is ready"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			in := files{}
			var clusters []string
			for i, dump := range c.dumps {
				clusters = append(clusters, fmt.Sprint("c", i))
				if dump != absent {
					in["observed/"+clusters[i]+".yaml"] = dump
				}
			}
			in["tracker.yaml"] = trackerOf(clusters...)
			strict := fmt.Sprint("strict=", c.strict)
			counts, results := countsOf(t, in, strict, "complete=false") // these dumps have no ConfigMaps
			assert.Equal(t, counts, c.counts, "%s", results)
			for _, text := range c.says {
				assert.Check(t, is.Contains(results.String(), text))
			}
			assert.Equal(t, opensTheGate(t, in, strict, "complete=false"), strings.HasSuffix(c.counts, "[Ready]"))
		})
	}
}

func TestAChangeThatHasNotArrivedIsNotReady(t *testing.T) {
	for _, output := range []string{"output=packages", "output=variants"} {
		up := upAndRunning(t, exampleFleet(t).Must(t, named("adopt")).Must(t, named("fleet"), output))
		assert.Assert(t, opensTheGate(t, up), output)

		for _, change := range [][3]string{{"10.4.0.2:", "10.4.0.9:", "10.4.0.9"}, {`"3":`, `"30":`, "30"}} {
			pinned := up.Replace(t, "plans/edge01.yaml", change[0], change[1]).Must(t, named("fleet"), output)
			counts, results := countsOf(t, pinned)
			want := "5 3 5 0 []" // the SMF is outdated too, by its copy of the peer
			if output == "output=variants" && change[2] == "30" {
				want = "5 4 5 0 []" // its Configs are not in the folder, and its operator's config has no VLAN
			}
			assert.Equal(t, counts, want, output)
			krmtest.Has(t, results, krm.Warning, "upf--edge01 is outdated: the change has not arrived", change[2])
			assert.Assert(t, !opensTheGate(t, pinned))
		}
	}

	up := upAndRunning(t, exampleFleet(t).Must(t, named("fleet")))
	assert.Assert(t, opensTheGate(t, up.Replace(t, "observed/edge01.yaml", "Throughput: 10G", "Throughput: 10000M\n      maxSessions: 0")), "the same spec, respelled")
	_, results := countsOf(t, up.With("", files{"more.yaml": cluster("edge04", "tier: edge")}).Must(t, named("fleet")))
	krmtest.Has(t, results, krm.Warning, "smf--regional is outdated", "spec.parametersRefs has 3 entries in the cluster, and 4 in the package")
}

func TestADumpThatIsCutOffAnywhereIsAnError(t *testing.T) {
	yaml := upAndRunning(t, files{})["observed/edge01.yaml"]
	var items []string
	for _, o := range krmtest.Objects(t, yaml) {
		items = append(items, string(o.Root().JSON()))
	}
	for name, whole := range map[string]string{
		"observed/edge01.yaml": strings.TrimSpace(yaml),
		"observed/edge01.json": `{"apiVersion": "v1", "items": [` + strings.Join(items, ",\n") + `], "kind": "List"}`,
	} {
		in := files{"tracker.yaml": trackerOf("edge01"), name: whole}
		counts, _ := countsOf(t, in)
		assert.Equal(t, counts, "1 1 1 0 [Ready]")
		for end := 1; end < len(whole); end += 1 + (len(whole)-end)/200 {
			refused(t, in.With("", files{name: whole[:end]}), "status", name+" is cut off", "dump the cluster with `kubectl --context edge01 get")
		}
	}
}

func TestWhatIsNoDumpIsAnError(t *testing.T) {
	for _, text := range []string{"error: You must be logged in to the server (Unauthorized)\n", "NAMESPACE    NAME         AGE\nuser-plane   upf-edge01   3d\n"} {
		refused(t, files{"tracker.yaml": trackerOf("edge01"), "observed/edge01.yaml": text}, "status", "observed/edge01.yaml is cut off, or is no dump")
	}
}

func TestADumpThatCannotBeTrustedCostsOnlyItsCluster(t *testing.T) {
	up := upAndRunning(t, exampleFleet(t).Must(t, named("fleet")))
	const file = "observed/edge01.yaml"
	for says, in := range map[string]files{
		"there is no dump of cluster edge01":   up.Without(file),
		"is empty":                             up.With("", files{file: "\n# nothing\n"}),
		"upf--edge01 is missing":               up.With("", files{file: kubectlList()}),
		"is dumped twice":                      up.With("", files{"observed/edge01.yml": up[file]}),
		"is not in the dump of cluster edge01": up.With("", files{file: up["observed/edge02.yaml"]}),
		"status.availableReplicas":             up.Replace(t, file, "availableReplicas: 1", "availableReplicas: many"),
		"named after no cluster here":          up.Without(file).With("", files{"observed/edge1.yaml": up[file]}),
	} {
		counts, results := countsOf(t, in)
		assert.Check(t, is.Equal(counts, "5 4 4 0 []"), says)
		assert.Check(t, is.Contains(results.String(), says))
		assert.Check(t, !opensTheGate(t, in), says)
	}
}

func TestInAPipeAnAnnotationNamesTheCluster(t *testing.T) {
	nf := runningNF("upf", "upf.example.org", "Ready")
	onList := strings.Replace(kubectlList(nf), `resourceVersion: ""`, "annotations: {nephio.org/cluster-name: a}", 1)
	onObject := kubectlList(strings.Replace(nf, "namespace: nf", "namespace: nf, annotations: {nephio.org/cluster-name: b}", 1))
	out, results := krmtest.Filter(t, named("status"), docs(trackerOf("a", "b", "c"), onList, onObject, kubectlList(nf)))
	assert.Assert(t, is.Contains(out, "readyNFs: 2"))
	krmtest.Has(t, results, krm.Warning, "upf--c is unknown")
	krmtest.Has(t, results, krm.Warning, "is from no known cluster")
}

func TestFleetLeavesTheDumpsAloneAndKeepsTheStatus(t *testing.T) {
	up := upAndRunning(t, exampleFleet(t).Must(t, named("fleet")))
	rolled := settle(t, up, "status")
	assert.DeepEqual(t, changed(up, rolled), []string{"tracker.yaml"})
	assert.DeepEqual(t, changed(rolled, rolled.Must(t, named("fleet"))), []string{})

	_, status, _ := strings.Cut(rolled["tracker.yaml"], "\nstatus:")
	grown := rolled.With("", files{"more.yaml": cluster("edge04", "tier: edge")}).Must(t, named("fleet"))
	assert.Assert(t, strings.Contains(grown["tracker.yaml"], "upf--edge04") && strings.HasSuffix(grown["tracker.yaml"], "\nstatus:"+status), grown["tracker.yaml"])
	counts, _ := countsOf(t, rolled.Without("observed/"))
	assert.Equal(t, counts, "5 0 0 0 []", "an earlier Ready stayed")
}

func TestWithoutATrackerThePackagesSayWhatIsExpected(t *testing.T) {
	up := upAndRunning(t, exampleFleet(t).Must(t, named("fleet"))).Without("tracker.yaml")
	assert.Assert(t, opensTheGate(t, up))
	_, results := up.Without("observed/edge03").Run(t, named("status"))
	krmtest.Has(t, results, krm.Info, "4 of 5 ready")
	refused(t, exampleFleet(t), "status", "no NFTopoTracker", "specialize fleet")
	refused(t, files{"tracker.yaml": trackerOf("a", "a")}, "status", "upf--a is in", "remove one")
	refused(t, up.With("", files{"tracker.yaml": strings.Replace(trackerOf("edge01"), "NFTopoTracker", "NfTopoTracker", 1)}), "status", "write NFTopoTracker")
}

func TestAHandWrittenTrackerMayNameAnNFDeployment(t *testing.T) {
	up := upAndRunning(t, exampleFleet(t).Must(t, named("fleet"))).With("", files{"tracker.yaml": strings.Replace(trackerOf("edge01"), "upf--", "upf-", 1)})
	counts, results := countsOf(t, up)
	assert.Equal(t, counts, "1 1 1 0 [Ready]")
	krmtest.Has(t, results, krm.Info, "packages in no tracker: 4 of 4 ready")
	counts, _ = countsOf(t, up.Replace(t, "sites/edge01/upf/upf.yaml", "10G", "20G"))
	assert.Equal(t, counts, "1 0 1 0 []")
}

func TestADumpMayBeNamedAfterEitherOfAClustersNames(t *testing.T) {
	for _, output := range []string{"output=packages", "output=variants"} {
		in := exampleFleet(t).Must(t, named("adopt")).Replace(t, "clusters.yaml", "  name: edge01", "  name: first")
		up := upAndRunning(t, in.Must(t, named("fleet"), output))
		for _, dumps := range []files{up, up.Without("observed/edge01").With("", files{"observed/first.yaml": up["observed/edge01.yaml"]})} {
			_, results := countsOf(t, dumps)
			assert.Check(t, !strings.Contains(results.String(), "edge01 is") && !strings.Contains(results.String(), "first is"), "%s: %s", output, results)
			assert.Check(t, is.Contains(results.String(), " of 5 ready"))
		}
	}
}

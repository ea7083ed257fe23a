package hypernode

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/topology"
)

type testCase struct {
	name          string
	given         string   // the package's objects
	before, args  []string // the settings of an earlier run, and of this one
	want, like    string   // the shape, or a pattern for it
	warning, note string   // without a warning here, there must be none
	fails         string
}

func runCases(t *testing.T, cases []testCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			files := krmtest.Files{"given.yaml": c.given}
			if c.before != nil {
				files = files.Must(t, Function(), c.before...)
			}
			files, results := files.Run(t, Function(), c.args...)
			if c.fails != "" {
				krmtest.Has(t, results, krm.Error, c.fails)
				return
			}
			assert.Assert(t, !results.Failed(), results.String())
			if c.like != "" {
				assert.Assert(t, is.Regexp(c.like, shape(t, files)))
			} else {
				assert.Equal(t, shape(t, files), c.want)
			}
			if c.warning != "" {
				krmtest.Has(t, results, krm.Warning, c.warning)
			} else {
				assert.Assert(t, !strings.Contains(results.String(), "warning:"), results.String())
			}
			if c.note != "" {
				krmtest.Has(t, results, krm.Info, c.note)
			}
			assert.DeepEqual(t, files.Must(t, Function(), c.args...), files)
		})
	}
}

func TestSwitchesFoldIntoTiers(t *testing.T) {
	const (
		threeTiers cables = "a:h1,h2 b:h3,h4 c:h5,h6 d:h7,h8 s1>a,b s2>c,d x>s1,s2"
		threeShape        = "x@3(s1@2(a@1(h1 h2) b@1(h3 h4)) s2@2(c@1(h5 h6) d@1(h7 h8)))"
		storage    cables = "a:h1,h2 b:h3,h4 nas:h1,h2,h3,h4 s>a,b"
	)
	runCases(t, []testCase{
		{name: "three tiers", args: fromIB(threeTiers), want: threeShape},
		{name: "a host is added", args: fromIB(twoPods + " a1:h0 a2:h0"), want: "s1@2(a1@1(h0 h1 h2) b1@1(h3 h4))"},
		{name: "a host moves", before: fromIB("a:h1,h2 b:h3 s>a,b"), args: fromIB("a:h2 b:h1,h3 s>a,b"), want: "s@2(a@1(h2) b@1(h1 h3))"},
		{name: "a rail is missing", args: fromIB("a1:h2 a2:h1,h2 b1:h3,h4 b2:h3,h4 s1>a1,a2,b1,b2"), want: twoPodsShape, warning: "h1 (1 of 2)"},
		{name: "an uplink is missing", args: fromIB("a:h1 b:h2 s1>a s2>a,b"), want: "s1@2(a@1(h1) b@1(h2))"},
		{name: "the naming leaf and spine fail", before: fromIB(twoPods), args: fromIB("a2:h1,h2 b1:h3,h4 b2:h3,h4 s2>a2,b1,b2"),
			want: twoPodsShape, warning: "h1 (1 of 2), h2 (1 of 2)"},
		{name: "a lesser leaf arrives", before: fromIB("a2:h1,h2"), args: fromIB("a1:h1,h2 a2:h1,h2"), want: "a2@1(h1 h2)"},
		{name: "a name stays with its switch", before: fromIB("a:h1 b:h2"), args: fromIB("a:h2 b:h2 c:h1"), like: `^(a|b)@1\(h2\) c@1\(h1\)$`, warning: "h1"},
		{name: "a host bridges two groups", args: fromIB(twoPods + " a1:h5 b2:h5"), want: "a1@1(h1 h2 h3 h4 h5)", warning: "bridges them: h5 (on a1, b2)"},
		{name: "the bridging host is filtered", before: fromIB(twoPods + " a1:h5 b2:h5"), args: fromIB(twoPods+" a1:h5 b2:h5", "excludeHosts=h5"), want: twoPodsShape},
		{name: "two cables are swapped", args: fromIB(twoPods + " a1:h5 b2:h5 b1:h6 a2:h6"), want: "a1@1(h1 h2 h3 h4 h5 h6)", warning: "h5 (on a1, b2), h6 (on a2, b1)"},
		{name: "a storage switch bridges two groups", args: fromIB(storage), want: "a@1(h1 h2 h3 h4)", warning: "a switch bridges them: nas"},
		{name: "the storage switch is filtered", args: fromIB(storage, "excludeSwitches=nas"), want: "s@2(a@1(h1 h2) b@1(h3 h4))"},
		{name: "the storage adapters are filtered", args: fromIB(storage, "adapters=to-[ab]"), want: "s@2(a@1(h1 h2) b@1(h3 h4))"},
		{name: "spines overlap", args: fromIB("a:h1,h2 b:h3 c:h4,h5 s1>a,b s2>b,c"), want: "s1@2(a@1(h1 h2) b@1(h3) c@1(h4 h5))"},
		{name: "declared spines overlap", args: fromSlurm(slurmTree + "SwitchName=up Switches=s[2-3]\nSwitchName=s3 Nodes=n5"), want: "top@2(s1@1(n1 n2) s2@1(n3 n4) s3@1(n5))"},
		{name: "separate fabrics", args: fromIB("a:h1 b:h2 s>a,b c:h3 t>c"), want: "c@1(h3) s@2(a@1(h1) b@1(h2))"},
		{name: "leaves cabled to each other", args: fromIB("a:h1,h2 b:h3,h4 a>b"), want: "a-peers@2(a@1(h1 h2) b@1(h3 h4))"},
		{name: "a mesh of leaves", args: fromIB("a:h1,h2 b:h3,h4 c:h5 a>b,c b>c"), want: "a-peers@2(a@1(h1 h2) b@1(h3 h4) c@1(h5))"},
		{name: "unequal depth", args: fromIB("a:h1 b:h2 c:h3 s>a,b x>s,c"), want: "x@3(c@1(h3) s@2(a@1(h1) b@1(h2)))"},
		{name: "unequal declared depth", args: fromSlurm(slurmTree + "SwitchName=x Switches=top,s3\nSwitchName=s3 Nodes=n5"), want: "x@3(s3@1(n5) top@2(s1@1(n1 n2) s2@1(n3 n4)))"},
		{name: "empty switches and a loopback", args: fromIB(threeTiers + " s1>empty x>x,idle a>a,dangling idle>far"), want: threeShape},
		{name: "an empty declared switch", args: fromSlurm(slurmTree, "hosts=n[12]"), want: "top@2(s1@1(n1 n2))"},
		{name: "a management host on a spine", args: fromIB(twoPods + " s1:ufm s2:ufm"), want: twoPodsShape, warning: "ufm to s1, s2"},
		{name: "a management host on the spine of tiny leaves", args: fromIB("a:h1 b:h2 s>a,b s:ufm"), want: "s@2(a@1(h1) b@1(h2))", warning: "ufm to s"},
		{name: "a management host on a core", args: fromIB(threeTiers + " x:ufm"), want: threeShape, warning: "ufm to x"},
		{name: "a compute host on a spine", args: fromIB(twoPods + " s1:h1"), want: twoPodsShape, warning: "h1 to s1"},
		{name: "the leaves are named", args: fromIB("a:h1 b:h2 s>a,b s:h3", "leaves=."), want: "a-peers@2(a@1(h1) b@1(h2) s@1(h3))"},
		{name: "a tier changes", before: fromIB("a:h1 b:h2 x>a,b"), args: fromIB("a:h1 b:h2 s1>a s2>b x>s1,s2"),
			want: "x@3(s1@2(a@1(h1)) s2@2(b@1(h2)))", warning: "x (2 to 3)"},
	})
}

func TestEachLabelLevelBecomesATier(t *testing.T) {
	const aws = "topology.k8s.aws/network-node-layer-"
	runCases(t, []testCase{
		{name: "one value under two parents", args: fromLabels("block,rack", "n1:block=a,rack=1", "n2:block=b,rack=1"),
			want: "a@2(a.1@1(n1)) b@2(b.1@1(n2))", warning: "rack=1 is under several parents"},
		{name: "no labels", args: fromLabels("rack", "n1:rack=r", "n2", "n3"), want: "r@1(n1)", note: "2 nodes with none of the labels"},
		{name: "no node has labels", args: fromLabels("rack", "n1"), fails: "no Node has a value"},
		{name: "a missing, empty or placeholder value", args: fromLabels("block,rack", "n1:block=b,rack=r", "n2:block=b", "n3:block=b,rack=", "n4:block=no-imds-data,rack=no-imds-data"),
			want: "b@2(b.r@1(n1) n2 n3)", warning: "3 nodes (n2, n3, n4)"},
		{name: "a missing upper level", args: fromLabels("block,rack", "n1:block=1,rack=1", "n2:rack=1"), like: `^1@2\(1\.1@1\(n1\)\) 1-\w{8}@1\(n2\)$`, warning: "(n2)"},
		{name: "three and four AWS layers", want: "a@4(a.b@3(a.b.c@2(n1) a.b.d@2(a.b.d.e@1(n2))))",
			args: fromLabels("aws", "n1:"+aws+"1=a,"+aws+"2=b,"+aws+"3=c", "n2:"+aws+"1=a,"+aws+"2=b,"+aws+"3=d,"+aws+"4=e")},
		{name: "the last level is not the hostname", args: fromLabels("block,rack", "n1:block=b,rack=r"), want: "b@2(b.r@1(n1))"},
		{name: "the last level is the hostname", args: fromLabels("block,kubernetes.io/hostname", "n1:block=b"), want: "b@1(n1)"},
		{name: "a clique spans two leaves", args: fromLabels("leaf,clique", "n1:leaf=a,nvidia.com/gpu.clique=u.1", "n2:leaf=b,nvidia.com/gpu.clique=u.1"), fails: "do not nest"},
		{name: "a clique above its leaves", args: fromLabels("clique,leaf", "n1:leaf=a,nvidia.com/gpu.clique=u.1", "n2:leaf=b,nvidia.com/gpu.clique=u.1"),
			want: "u.1@2(u.1.a@1(n1) u.1.b@1(n2))"},
	})
}

func TestNamesAreValidAndStayApart(t *testing.T) {
	long := strings.Repeat("n", 40) + "." + strings.Repeat("x", 40)
	runCases(t, []testCase{
		{name: "cleaned names stay apart", args: fromIB("A_1:h1 a-1:h2 a;1:h3"), like: `^a-1@1\(h2\) a-1-\w{8}@1\(h[13]\) a-1-\w{8}@1\(h[13]\)$`},
		{name: "a long name", args: fromIB(cables(long+":h1"), "prefix=ib"), like: `^ib-n{10}-x{40}-\w{8}@1\(h1\)$`},
		{name: "a prefix is set", before: fromIB("a:h1 b:h2 s>a,b"), args: fromIB("a:h1 b:h2 s>a,b", "prefix=ib"), want: "ib-s@2(ib-a@1(h1) ib-b@1(h2))"},
		{name: "a prefix is shortened", before: fromIB("a:h1", "prefix=ib-east"), args: fromIB("a:h1", "prefix=ib"), want: "ib-a@1(h1)"},
		{name: "a prefix is unset", before: fromIB("a:h1", "prefix=ib"), args: fromIB("a:h1"), want: "a@1(h1)"},
		{name: "a name with a prefix outlives its switch", before: fromIB("a:h1 b:h1", "prefix=ib"), args: fromIB("b:h1", "prefix=ib"), want: "ib-a@1(h1)"},
		{name: "no switch is a leaf", args: fromIB("a:h1", "leaves=x"), fails: "no host on a leaf"},
		{name: "hosts match as captured", args: fromIB("a:GPU-01,gpu-02", "hosts=^GPU"), want: "a@1(gpu-01)"},
		{name: "hosts match nothing", args: fromIB("a:GPU-01", "hosts=gpu"), fails: "no host is left of those captured (GPU-01)"},
		{name: "an unmatched host", given: nodes("gpu-01.example", "gpu-02"), args: fromIB("a:GPU-01,GPU-02"), want: "a@1(gpu-02)", warning: "(GPU-01)", note: "gpu-01.example"},
		{name: "a pattern and an exact rule", given: nodes("gpu-01.example", "10.0.0.2"),
			args: fromIB("a:GPU-01,GPU-02", "hostMap=(gpu-\\d{1,3})=${1}.example, gpu-02=10.0.0.2"), want: "a@1(10.0.0.2 gpu-01.example)"},
		{name: "a bad rule", args: fromIB("a:h1", "hostMap=h1"), fails: "HOST=NODE"},
		{name: "by short name", args: fromIB("a:GPU-01", "matchBy=shortName", "nodes="+nodes("gpu-01.example")), want: "a@1(gpu-01.example)"},
		{name: "by label", given: nodes("10.0.0.1:serial=GPU-01"), args: fromIB("a:GPU-01", "matchBy=serial"), want: "a@1(10.0.0.1)"},
		{name: "an ambiguous host", given: nodes("gpu-01.east", "gpu-01.west"), args: fromIB("a:GPU-01", "matchBy=shortName"), fails: "gpu-01.east, gpu-01.west"},
		{name: "two hosts become one", args: fromIB("a:H1,h1"), want: "a@1(h1)", warning: "H1 and h1"},
		{name: "a host that cannot be a Node", args: fromIB("a:h1,h_2"), want: "a@1(h1)", warning: `"h_2"`},
		{name: "a long node name", args: fromIB(cables("a:" + long)), want: "a@1(" + long + ")"},
		{name: "a long node name before v1.14", args: fromIB(cables("a:"+long), "volcanoVersion=v1.13.3"), fails: "over 63 characters"},
		{name: "a release without HyperNodes", args: fromIB("a:h1", "volcanoVersion=1.11"), fails: "v1.12 or later"},
	})
}

func TestOriginalNameIsKept(t *testing.T) {
	files := generate(t, "source=ibnetdiscover", "data="+strings.ReplaceAll(cables("a:h1").ib(), `"a"`, `"MF0;Leaf_1:MQM9700/U1"`))
	assert.Equal(t, files.List(t).Items()[0].Annotation(originKey), "MF0;Leaf_1:MQM9700/U1")
}

func TestTierNameIsLeftOutBefore114(t *testing.T) {
	files := generate(t, fromIB("a:h1")...)
	assert.Assert(t, is.Contains(files["hypernode_a.yaml"], "tierName: leaf"))
	assert.Assert(t, !strings.Contains(files.Must(t, Function(), fromIB("a:h1", "volcanoVersion=1.13")...)["hypernode_a.yaml"], "tierName"))
}

func TestAFaultySlurmFileIsRefused(t *testing.T) {
	runCases(t, []testCase{
		{name: "a backward range", args: fromSlurm("SwitchName=a Nodes=n[3-1]"), fails: "runs backwards"},
		{name: "an open range", args: fromSlurm("\nSwitchName=a Nodes=n[1-"), fails: "data, line 2"},
		{name: "millions of names", args: fromSlurm("SwitchName=a Nodes=a[1-9999]b[1-9999]c[1-999999999999]"), fails: "past 1000000 names"},
		{name: "a repeated name", args: fromSlurm(slurmTree + "SwitchName=s1 Nodes=n9"), fails: "line 4: s1 is defined already"},
		{name: "an undefined child", args: fromSlurm(slurmTree + "SwitchName=x Switches=y"), fails: "child y, which is not defined"},
		{name: "a cycle", args: fromSlurm(slurmTree + "SwitchName=x Switches=y\nSwitchName=y Switches=x"), fails: "x > y > x"},
		{name: "Nodes with Switches", args: fromSlurm(slurmTree + "SwitchName=x Switches=top Nodes=n9"), fails: "both Nodes and Switches"},
		{name: "a node under two leaves", args: fromSlurm("SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n[1-2]"), want: "a@1(n1 n2)"},
		{name: "a node in two blocks", args: fromSlurm("BlockName=a Nodes=n[1-2]\nBlockName=b Nodes=n[2-3]"), fails: "line 2: node n2 is in two blocks"},
		{name: "the named topology", args: fromSlurm(slurmTopologies, "topology=racks"), want: "b1-x2@2(b1@1(n1 n2) b2@1(n3 n4))"},
		{name: "the first default topology", args: fromSlurm(slurmTopologies), want: "top@2(s1@1(n1 n2) s2@1(n3))"},
		{name: "no default topology", args: fromSlurm(strings.ReplaceAll(slurmTopologies, "default: true", "default: false")), fails: "cabled, cube, level, racks, round"},
		{name: "flat", args: fromSlurm(slurmTopologies, "topology=level"), fails: "no hierarchy"},
		{name: "ring", args: fromSlurm(slurmTopologies, "topology=round"), fails: "no hierarchy"},
		{name: "torus", args: fromSlurm(slurmTopologies, "topology=cube"), fails: "no hierarchy"},
		{name: "RingName", args: fromSlurm("RingName=r Nodes=n[1-4]"), fails: "no hierarchy"},
	})
}

func TestUnreadableCaptureFails(t *testing.T) {
	for _, source := range providers(settings{}, nil, nil) {
		for _, text := range []string{"", " \n", "# nothing\n", "[]", "{}", "null", "<html>401</html>", "\x00\xff", "Switch 8 \"S-1\"\n", "Ca 1 \"H-1\" # \"h mlx5_0\"\n"} {
			_, results := krmtest.Files{}.Run(t, Function(), "source="+source.Name, "levels=rack", "data="+text)
			assert.Assert(t, results.Failed() && !strings.Contains(results.String(), "internal"), "%s on %q: %s", source.Name, text, results)
		}
	}
}

func TestANewCaptureUpdatesTheEarlierOutput(t *testing.T) {
	start, _, _ := strings.Cut(cables("s>a,b a:h1,h2 b:h3,h4").ib(), "Switch\t40 \"S-62\"")
	cut := []string{"source=ibnetdiscover", "data=" + start}
	conf := map[string]string{"topology.conf": "SwitchName=a Nodes=n1"}
	runCases(t, []testCase{
		{name: "a capture cut short", args: cut, want: "a@1(h1 h2)", warning: "cut short"},
		{name: "a capture cut short drops too many", before: fromIB("s>a,b a:h1,h2 b:h3,h4"), args: cut, fails: "drop 2 of 4 nodes (h3, h4)"},
		{name: "a capture cut short may drop half", before: fromIB("s>a,b a:h1,h2 b:h3,h4"), args: append(cut, "maxDropPercent=50"), want: "a@1(h1 h2)", warning: "cut short"},
		{name: "ours is no longer found", before: fromIB(twoPods), args: fromIB("a1:h1,h2", "maxDropPercent=50"), want: "a1@1(h1 h2)"},
		{name: "a whole capture that lacks a leaf", before: fromIB(twoPods), args: fromIB("a1:h1,h2"), fails: "would drop 2 of 4 nodes"},
		{name: "one host is down", before: fromIB("a1:h1,h2"), args: fromIB("a1:h1"), want: "a1@1(h1)"},
		{name: "no capture", before: fromIB(twoPods), args: []string{"source=ibnetdiscover"}, fails: "no capture"},
		{name: "a hand-written parent", given: handWritten("hall", 2, "/a"), args: fromIB("a:h1"), want: "hall@2(a@1(h1))"},
		{name: "a name clashes", given: handWritten("a", 1, "h9"), args: fromIB("a:h1"), fails: "rename or remove it"},
		{name: "a hand-written second parent", given: handWritten("hall", 2, "/a1"), args: fromIB(twoPods), fails: "two parents, hall and s1"},
		{name: "two sources claim a node", before: fromSlurm(slurmTree), args: fromIB("a:n1"), fails: "sources slurm and ibnetdiscover claim"},
		{name: "two sources share a package", before: fromSlurm("SwitchName=b Nodes=n1"), args: fromIB("a:h1"), want: "a@1(h1) b@1(n1)"},
		{name: "ConfigMaps name their sources", want: "a@1(n1) b@1(h1)",
			given: configMap("x", sourceKey+": slurm", conf) + configMap("y", sourceKey+": ufm", map[string]string{"ports": cables("b:h1").ufm()})},
		{name: "a ConfigMap names an unknown source", given: configMap("x", sourceKey+": roce", conf), fails: `is "roce"`},
		{name: "other ConfigMaps are no captures", args: []string{"source=slurm"}, want: "a@1(n1)",
			given: configMap("x", local, conf) + configMap("setters", local, map[string]string{"replicas": "2"}) + configMap("deployed", "", conf)},
		{name: "a failed capture beside a good one", args: []string{"source=slurm"}, want: "a@1(n1)", warning: "ConfigMap y: was passed over",
			given: configMap("x", local, conf) + configMap("y", local, map[string]string{"topology.conf": ""})},
		{name: "a file's name without the at sign", args: []string{"source=ufm", "data=ports.json"}, fails: "write data=@ports.json"},
		{name: "data without a source", args: []string{"data=x"}, fails: "labels, ufm, slurm, ibnetdiscover, lldp"},
		{name: "nothing to do", fails: "no capture and no HyperNode"},
	})
}

func TestPeoplesEditsStay(t *testing.T) {
	const file = "hypernode_a.yaml"
	edit := func(files krmtest.Files) krmtest.Files {
		return files.Replace(t, file, "  labels:\n", "  labels:\n    team: ml # ask first\n").Replace(t, file, "spec:\n", "# The east hall.\nspec:\n")
	}
	other := krmtest.Files{"other.yaml": "# Mine.\n" + handWritten("mine", 1, "h9")}
	edited := edit(generate(t, fromIB("a:h1")...)).Replace(t, file, "tier: 1", "tier: 1\n  extra: true").With("", other)
	assert.DeepEqual(t, edited.Must(t, Function(), fromIB("a:h1,h2")...), edit(generate(t, fromIB("a:h1,h2")...)).With("", other))
}

func TestInputsBecomeLocalConfig(t *testing.T) {
	files := krmtest.Files{"in.yaml": nodes("n1", "n2") + configMap("x", sourceKey+": slurm", map[string]string{"c": slurmTree})}
	objects := files.Must(t, Function()).List(t).Items()
	assert.Equal(t, len(objects), 5)
	for _, o := range objects {
		assert.Equal(t, o.IsLocalConfig(), !o.Is(hyperNodeType()), o.String())
	}
}

func TestHandWrittenHyperNodesAreChecked(t *testing.T) {
	pattern := func(text string) string { return "{type: Node, selector: {regexMatch: {pattern: '" + text + "'}}}" }
	named := func(text string) string { return text + "  tierName: rack\n" }
	leaf := handWritten("a", 1, "gpu-10")
	runCases(t, []testCase{
		{name: "sound", given: leaf + handWritten("b", 1, pattern("^gpu-1$")) + handWritten("top", 2, "/a", "/b"), want: "top@2(a@1(gpu-10) b@1())"},
		{name: "two parents", given: leaf + handWritten("p", 2, "/a") + handWritten("q", 2, "/a"), fails: "two parents, p and q"},
		{name: "a cycle", given: handWritten("p", 2, "/q") + handWritten("q", 1, "/p"), fails: "cycle, p > q > p"},
		{name: "a missing HyperNode", given: handWritten("p", 2, "/q"), fails: "q, which does not exist"},
		{name: "a missing Node", given: leaf + nodes("gpu-1"), fails: "among the Nodes (gpu-10)"},
		{name: "a parent that is not above", given: leaf + handWritten("p", 1, "/a"), fails: "not above the tier 1"},
		{name: "a node in two leaves", given: leaf + handWritten("b", 1, "gpu-10"), fails: "both hold gpu-10"},
		{name: "a pattern reaches into another leaf", given: leaf + handWritten("b", 1, pattern("gpu-1")), fails: "both hold gpu-10"},
		{name: "labels reach into another leaf", fails: "both hold gpu-10",
			given: leaf + nodes("gpu-10:rack=r") + handWritten("b", 1, "{type: Node, selector: {labelMatch: {matchLabels: {rack: r}}}}")},
		{name: "a pattern is not anchored", given: handWritten("b", 1, pattern("gpu-1")), want: "b@1()", warning: "not anchored"},
		{name: "a pattern does not compile", given: handWritten("b", 1, pattern("(")), fails: "Go regular expression"},
		{name: "an empty labelMatch", given: handWritten("b", 1, "{type: Node, selector: {labelMatch: {}}}"), fails: "selects nothing"},
		{name: "HyperNodes by pattern", given: handWritten("b", 2, "{type: HyperNode, selector: {regexMatch: {pattern: a}}}"), fails: "Volcano drops"},
		{name: "no selector", given: handWritten("b", 1, "{type: Node}"), fails: "exactly one"},
		{name: "an unknown type", given: handWritten("b", 1, "{type: Pod}"), fails: "use Node or HyperNode"},
		{name: "no members", given: handWritten("b", 1), fails: "spec.members is empty"},
		{name: "a negative tier", given: handWritten("b", -1, "n1"), fails: "negative"},
		{name: "a bad name", given: handWritten("B", 1, "n1"), fails: "Kubernetes refuses"},
		{name: "one name twice", given: leaf + leaf, fails: "name of another"},
		{name: "one tierName on two tiers", given: named(leaf) + named(handWritten("p", 2, "/a")), fails: "on tier 2 here and on tier 1"},
	})
}

func TestKueueGetsATopologyOfTheLevels(t *testing.T) {
	args := fromLabels("block,rack", "n1:block=b,rack=r")
	files := generate(t, append(args, "kueue=site")...)
	assert.Equal(t, string(files.Object(t, "topology_site.yaml").Get("spec").JSON()),
		`{"levels":[{"nodeLabel":"block"},{"nodeLabel":"rack"},{"nodeLabel":"kubernetes.io/hostname"}]}`)
	assert.DeepEqual(t, files.Must(t, Function(), args...), files.Without("topology_"))
	_, results := files.Run(t, Function(), fromIB("a:h1", "kueue=true")...)
	krmtest.Has(t, results, krm.Error, "needs label levels")
}

func kptfile(name string) string {
	return "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: " + name + "\n"
}

func TestEachPackageIsACluster(t *testing.T) {
	capture := configMap("fabric", local, map[string]string{"topology.conf": slurmTree})
	files := krmtest.Files{
		"east/Kptfile": kptfile("east"), "east/in.yaml": capture, "none/Kptfile": kptfile("none"), "west/Kptfile": kptfile("west"),
		"west/in.yaml": capture + configMap(krm.ContextName, local, map[string]string{"hypernode.hosts": "n1"}),
	}.Must(t, Function(), "source=slurm")
	assert.Equal(t, shape(t, files.Without("west")), "top@2(s1@1(n1 n2) s2@1(n3 n4))")
	assert.Equal(t, shape(t, files.Without("east")), "top@2(s1@1(n1))")

	_, results := files.Replace(t, "west/in.yaml", "n[1-2]", "n[2-1]").Run(t, Function(), "source=slurm")
	krmtest.Has(t, results, krm.Error, "package west: ConfigMap fabric, key topology.conf, line 2")
}

func TestCaptureYetToBeInjected(t *testing.T) {
	const point = sourceKey + ": slurm, kpt.dev/config-injection: required"
	files := krmtest.Files{"Kptfile": kptfile("site"), "in.yaml": configMap("fabric", point, nil)}.Must(t, Function())
	assert.DeepEqual(t, files.List(t).Packages()[0].NotReady(), []string{"ConfigMap fabric holds no capture yet; inject the site's"})

	files["in.yaml"] = configMap("fabric", point, map[string]string{"c": "SwitchName=a Nodes=n1"})
	files = files.Must(t, Function())
	assert.Equal(t, len(files.List(t).Packages()[0].NotReady()), 0)
	assert.Equal(t, shape(t, files), "a@1(n1)")
}

type fixedGraph topology.Graph

func (g fixedGraph) Graph(in topology.Input) (topology.Graph, error) {
	if keys := slices.Collect(maps.Keys(in.Options)); len(keys) > 0 {
		return topology.Graph{}, errors.New("unknown option " + keys[0])
	}
	return topology.Graph(g), nil
}

func TestAFaultyProviderGivesAnError(t *testing.T) {
	port := []topology.Port{{Host: "h", Switch: "a"}}
	for message, graph := range map[string]fixedGraph{
		"no live port":        {},
		"or a cycle":          {Declared: true, Ports: port, Links: []topology.Link{{From: "x", To: "a"}, {From: "x", To: "y"}, {From: "y", To: "x"}}},
		"hosts and child":     {Declared: true, Ports: port, Links: []topology.Link{{From: "a", To: "b"}}},
		"keep one kind":       {Ports: port, Domains: []topology.Domain{{ID: "d", Tier: 1}}},
		"tier below 1":        {Domains: []topology.Domain{{ID: "d", Hosts: []string{"h"}}}},
		"not of a higher":     {Domains: []topology.Domain{{ID: "d", Tier: 1, Parent: "d", Hosts: []string{"h"}}}},
		"claimed by both d a": {Domains: []topology.Domain{{ID: "d", Tier: 1, Hosts: []string{"h"}}, {ID: "e", Tier: 1, Hosts: []string{"H"}}}},
	} {
		_, results := krmtest.Files{}.Run(t, Function(topology.Source{Name: "mine", Provider: graph}), "source=mine", "data=x")
		krmtest.Has(t, results, krm.Error, message)
	}
	_, results := krmtest.Files{}.Run(t, Function(topology.Source{Name: "mine", Provider: fixedGraph{}}), "source=mine", "data=x", "options=plane=2")
	krmtest.Has(t, results, krm.Error, "unknown option plane")
	_, results = krmtest.Files{}.Run(t, Function(topology.Source{Name: "ufm", Provider: fixedGraph{}}))
	krmtest.Has(t, results, krm.Error, `source "ufm" needs`)
}

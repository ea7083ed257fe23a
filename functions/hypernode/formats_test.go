package hypernode

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const (
	twoPodsShape = "s1@2(a1@1(h1 h2) b1@1(h3 h4))"

	slurmTree = "SwitchName=top Switches=s[1-2]\nSwitchName=s1 Nodes=n[1-2] LinkSpeed=100\nSwitchName=s2 Nodes=n[3-4]\n"

	slurmTopologies = `---
- topology: level
  flat: true
- topology: cabled
  cluster_default: true
  tree:
    switches:
      - {switch: top, children: "s[1-2]"}
      - switch: s1
        nodes: n[1-2]
      - switch: s2
        nodes: n3
- topology: racks
  cluster_default: true
  block:
    block_sizes: [2, 4]
    blocks:
      - {block: b1, nodes: "n[1-2]"}
      - {block: b2, nodes: [n3, n4]}
- topology: round
  ring: {rings: []}
- topology: cube
  torus3d: {toruses: []}
`

	oneNeighbour = `{"lldp": {"interface": {"eth1": {"chassis": {"a": {"id": {"type": "mac", "value": "02:01"}}}, "port": {}}}}}`

	json0 = `{"lldp": [{"interface": [
		{"name": "eth0", "via": "LLDP", "chassis": [{"id": [{"type": "local", "value": "b"}]}]},
		{"name": "eth1", "chassis": [{"id": [{"type": "mac", "value": "02:01"}], "name": [{"value": "a"}],
			"capability": [{"type": "Bridge", "enabled": true}]}], "port": [{"id": [{"type": "ifname", "value": "swp1"}]}]},
		{"name": "eth2", "chassis": [{"name": [{"value": "peer"}], "capability": [{"type": "Station", "enabled": true}]}]}]}]}`

	printedTree = `SwitchName=s1 Level=0 LinkSpeed=1 Nodes=n[1-2]
SwitchName=s2 Level=0 LinkSpeed=1 Nodes=n[3-4]
SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-4] Switches=s[1-2]
`
	printedBlocks = `BlockName=b1 BlockIndex=0 Nodes=n[1-2] BlockSize=2
BlockName=b2 BlockIndex=1 Nodes=n[3-4] BlockSize=2
BlockName=b3 BlockIndex=2 Nodes=n5 BlockSize=2
BlockName=b4 BlockIndex=3 Nodes= BlockSize=2
AggregatedBlock=b[1-2] BlockIndex=4 Nodes=n[1-4] BlockSize=4
AggregatedBlock=b[3-4] BlockIndex=5 Nodes=n5 BlockSize=4
`

	discoveryConfig = `networkTopologyDiscovery:
- {source: ufm, enabled: true, config: {endpoint: "https://ufm.example"}}
- source: label
  enabled: true
  config:
    networkTopologyTypes:
      fast: [{nodeLabel: block}, {nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]
`

	kueueTopology = `---
apiVersion: kueue.x-k8s.io/v1beta1
kind: Topology
metadata: {name: site}
spec: {levels: [{nodeLabel: block}, {nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]}
`
)

func TestIbnetdiscoverOutputIsRead(t *testing.T) {
	from := func(text string) []string { return []string{"source=ibnetdiscover", "data=" + text} }
	replaced := func(c cables, pairs ...string) []string { return from(strings.NewReplacer(pairs...).Replace(c.ib())) }
	runCases(t, []testCase{
		{name: "CRLF", args: replaced(twoPods, "\n", "\r\n"), want: twoPodsShape},
		{name: "tabs as spaces", args: replaced(twoPods, "\t", " "), want: twoPodsShape},
		{name: "tabs lost", args: replaced(twoPods, "\t", ""), want: twoPodsShape},
		{name: "indented and double-spaced", args: replaced(twoPods, "\n", "\n\n  "), want: twoPodsShape},
		{name: "prompts and errors", want: twoPodsShape, args: from("[root@h1 ~]# ibnetdiscover\nCall failed\n" +
			strings.ReplaceAll(twoPods.ib(), "lmc 0\n", "lmc 0\nibwarn: [71] mad_rpc: \"failed\"\n") + "[root@h1 ~]# ")},
		{name: "external port numbers", args: replaced(twoPods, "\n[1]", "\n[1][ext 4]"), want: twoPodsShape},
		{name: "factory names join nothing", want: "a@1(h1) b@1(h2)", warning: "left out 2 adapters",
			args: replaced("a:h1,x b:h2,x", `"x to-a"`, `"MT4129 ConnectX7   Mellanox Technologies"`, `"x to-b"`, `"MT4129 ConnectX7   Mellanox Technologies"`)},
		{name: "aggregation nodes join nothing", want: "a@1(h1) b@1(h2)",
			args: replaced("a:h1,x b:h2,x", `"x to-a"`, `"Mellanox Technologies Aggregation Node"`, `"x to-b"`, `"Mellanox Technologies Aggregation Node"`)},
		{name: "localhost joins nothing", args: fromIB("a:h1,localhost b:h2,localhost"), want: "a@1(h1) b@1(h2)", warning: "left out 2 adapters"},
		{name: "localhost may be one of the hosts to keep", args: fromIB("a:h1,localhost", "hosts=h1"), want: "a@1(h1)", warning: `1 as "localhost to-a"`},
		{name: "localhost is excluded", args: fromIB("a:h1,localhost", "excludeHosts=^localhost"), want: "a@1(h1)"},
		{name: "only localhost", args: fromIB("a:localhost"), fails: "rdma-ndd"},
		{name: "hosts named like makers and parts", args: fromIB("a:BlueField-3-a,bluefield-3,localhost-1,nvidia"), want: "a@1(bluefield-3 bluefield-3-a localhost-1 nvidia)"},
		{name: "switches of one description stay apart", args: replaced("a:h1 b:h2", `"a"`, `"sw"`, `"b"`, `"sw"`), like: `^sw-\w{8}@1\(h.\) sw-\w{8}@1\(h.\)$`},
		{name: "a managed switch", args: replaced("a:h1", `"a"`, `"MF0;leaf-1:MQM9700/U1"`), want: "leaf-1@1(h1)"},
		{name: "a lost header", args: replaced("a:h1 b:h2", "Switch\t40 \"S-62\"", "#"), want: "a@1(h1) b@1(h2)", warning: "could not be read"},
	})
}

func TestDescriptionsThatNameNoHost(t *testing.T) {
	for _, description := range []string{
		"localhost mlx5_0", "LOCALHOST.localdomain HCA-1", "", "mlx5_0", "MT4123 ConnectX6 Mellanox Technologies",
		"MT41692 BlueField3 Mellanox Technologies", "BlueField-3 DPU", "NVIDIA BlueField-3", "ConnectX-6Dx",
	} {
		capture := strings.ReplaceAll(cables("a:h1,x").ib(), "x to-a", description)
		runCases(t, []testCase{{
			name: description, args: []string{"source=ibnetdiscover", "data=" + capture}, want: "a@1(h1)",
			warning: fmt.Sprintf("left out 1 adapter whose description names no host (1 as %q)", description),
		}})
	}
}

func TestUFM(t *testing.T) {
	from := func(text string) []string { return []string{"source=ufm", "data=" + text} }
	const live = `{"description": "Computer IB Port", "system_name": "h1", "peer_node_name": "a"}`
	runCases(t, []testCase{
		{name: "a fabric", args: from(twoPods.ufm()), want: twoPodsShape},
		{name: "no host's name", args: from(cables("a:h1,localhost b:h2,MT4123").ufm()), want: "a@1(h1) b@1(h2)", warning: "left out 2 adapters"},
		{name: "an aggregation node", want: "a@1(h1)", args: from(`[` + live + `,
			{"description": "Computer IB Port", "system_name": "a", "node_description": "Mellanox Technologies Aggregation Node", "peer_node_name": "a"}]`)},
		{name: "dead ports", want: "a@1(h1)", args: from(`[` + live + `,
			{"description": "Computer IB Port", "system_name": "h2", "peer_node_name": "a", "logical_state": "Down"},
			{"description": "Computer IB Port", "system_name": "h3", "peer_node_name": "a", "physical_state": "Polling"},
			{"description": "Computer IB Port", "system_name": "h4", "peer_node_name": null}]`)},
		{name: "switches of one name stay apart", args: from(strings.NewReplacer(`"a"`, `"sw"`, `"b"`, `"sw"`).Replace(cables("a:h1 b:h2 s>a,b").ufm())),
			like: `^s@2\(sw-\w{8}@1\(h.\) sw-\w{8}@1\(h.\)\)$`},
		{name: "other records", want: "a@1(h1)", args: from(`[null, {"description": "Gateway IB Port", "peer_node_name": "b"}, ` + live + `]`)},
		{name: "an error page", args: from(`{"error": "unauthorized"}`), fails: "another shape"},
		{name: "cut short", args: from("[\n" + live + ",\n{"), fails: "data, line 3"},
	})
}

func TestLLDP(t *testing.T) {
	const two = `{"lldp": {"interface": [{"eth0": {"chassis": {"mgmt": {}}}}, {"eth1": {"chassis": {"id": {"type": "local", "value": "b"}}}}]}}`
	dumps := func(data map[string]string) string { return configMap("dumps", local, data) }
	routers := strings.ReplaceAll(twoPods.lldp(), "Station", "Router")
	runCases(t, []testCase{
		{name: "one file per host", given: dumps(map[string]string{"h1.json": oneNeighbour, "h2.json": two}),
			args: []string{"source=lldp", "excludeAdapters=eth0"}, want: "a@1(h1) b@1(h2)"},
		{name: "one file as data", args: []string{"source=lldp", "host=h1", "data=" + oneNeighbour}, want: "a@1(h1)"},
		{name: "a file does not name its host", args: []string{"source=lldp", "data=" + oneNeighbour}, fails: "host=NAME"},
		{name: "switches' dumps", args: []string{"source=lldp", "data=" + twoPods.lldp()}, want: twoPodsShape, warning: "a1, a2, b1, b2, s1, s2 for switches"},
		{name: "hosts that route", args: []string{"source=lldp", "data=" + routers}, fails: "switchDumps"},
		{name: "hosts that route, told apart", args: []string{"source=lldp", "switchDumps=^[abs]", "data=" + routers}, want: twoPodsShape},
		{name: "a host that sees nothing", given: dumps(map[string]string{"h1.json": oneNeighbour, "h2.json": `{"lldp": {}}`}),
			args: []string{"source=lldp"}, want: "a@1(h1)", warning: "h2 show no neighbour"},
		{name: "one bad file among good ones", given: dumps(map[string]string{"h1.json": oneNeighbour, "h2.json": "ssh: no route"}),
			args: []string{"source=lldp"}, fails: "key h2.json, line 1"},
		{name: "json0", args: []string{"source=lldp", "host=h1", "adapters=eth1", "data=" + json0}, want: "a@1(h1)"},
		{name: "json0 of a chassis with no name", args: []string{"source=lldp", "host=h1", "excludeAdapters=eth1", "data=" + json0}, want: "b@1(h1)"},
		{name: "json0 beside json", args: []string{"source=lldp", "adapters=eth1", `data={"h1": ` + json0 + `, "h2": ` + oneNeighbour + `, "h3": {"lldp": [{}]}}`},
			want: "a@1(h1 h2)", warning: "h3 show no neighbour"},
		{name: "json0 of another shape", args: []string{"source=lldp", "host=h1", `data={"lldp": [{"interface": 7}]}`}, fails: `at "/lldp/0/interface"`},
	})
}

func TestSlurmTopologiesAreRead(t *testing.T) {
	runCases(t, []testCase{
		{name: "a tree", args: fromSlurm(slurmTree), want: "top@2(s1@1(n1 n2) s2@1(n3 n4))"},
		{name: "case, comments, spaces, quotes and continued lines", want: "a@1(n1 n2 x)",
			args: fromSlurm("# top\n switchname = a \\\n  NODES=\"N[1-2], x\" # three")},
		{name: "padding and products", args: fromSlurm("SwitchName=a Nodes=r[1-2]n[09-10],x[1,3]-ib"), want: "a@1(r1n09 r1n10 r2n09 r2n10 x1-ib x3-ib)"},
		{name: "declared levels stay", args: fromSlurm("SwitchName=a Nodes=n1\nSwitchName=b Switches=a\nSwitchName=c Switches=b"), want: "c@3(b@2(a@1(n1)))"},
		{name: "a switch that lists nothing", args: fromSlurm("SwitchName=a Nodes=n1\nSwitchName=b"), want: "a@1(n1)", note: "neither nodes nor children: b"},
		{name: "a child at two levels", args: fromSlurm("SwitchName=a Nodes=n1\nSwitchName=b Switches=a\nSwitchName=c Switches=a,b"), want: "c@3(b@2(a@1(n1)))"},
		{name: "a last group that is short", args: fromSlurm("BlockName=a Nodes=n1\nBlockName=b Nodes=n2\nBlockName=c Nodes=n3\nBlockSizes=1,2"),
			want: "a-x2@2(a@1(n1) b@1(n2)) c-x2@2(c@1(n3))"},
		{name: "a size that is no power of two", args: fromSlurm("BlockName=a Nodes=n1\nBlockSizes=8,24"), fails: `line 2: the block size "24"`},
		{name: "an unknown key", args: fromSlurm("SwitchName=a Node=n1"), fails: `line 1: the key "Node"`},
		{name: "an unknown key in YAML", args: fromSlurm("- {topology: t, tree: {switches: [{switch: a, node: n1}]}}"), fails: "unknown keys node"},
		{name: "switches and blocks", args: fromSlurm("SwitchName=a Nodes=n1\nBlockName=b Nodes=n2"), fails: "both switches and blocks"},
	})
}

func TestScontrolOutputIsRead(t *testing.T) {
	const tree = "top@2(s1@1(n1 n2) s2@1(n3 n4))"
	_, laterBlocks, _ := strings.Cut(printedBlocks, "\n")
	runCases(t, []testCase{
		{name: "a tree", args: fromSlurm(printedTree), want: tree},
		{name: "switches with no nodes", want: tree, note: "neither nodes nor children: x",
			args: fromSlurm(printedTree + "SwitchName=x Level=0 LinkSpeed=1 Nodes=\nSwitchName=y Level=1 LinkSpeed=1 Nodes= Switches=x")},
		{name: "a line cut short", args: fromSlurm(strings.Replace(printedTree, " Switches=s[1-2]", "", 1)), fails: "line 3: switch top has Level=1 and no Switches"},
		{name: "a leaf with children", args: fromSlurm(strings.Replace(printedTree, "Level=1", "Level=0", 1)), fails: "both Nodes and Switches"},
		{name: "a level that is no number", args: fromSlurm("SwitchName=a Level=low Nodes=n1"), fails: `Level is "low"`},
		{name: "blocks", args: fromSlurm(printedBlocks), want: "b1-x2@2(b1@1(n1 n2) b2@1(n3 n4)) b3-x2@2(b3@1(n5))"},
		{name: "blocks without sizes", args: fromSlurm("BlockName=a BlockIndex=0 Nodes=n1\nBlockName=b BlockIndex=7 Nodes=n2"), want: "a@1(n1) b@1(n2)"},
		{name: "a block is missing", args: fromSlurm(laterBlocks), fails: "order of their BlockIndex"},
		{name: "BlockSize in topology.conf", args: fromSlurm("BlockName=a Nodes=n1\nBlockSize=2"), fails: "write BlockSizes"},
	})
}

func TestOneSlurmMistakeIsOneError(t *testing.T) {
	const spines = "SwitchName=top Switches=s[1-2]\nSwitchName=up Switches=s[1-2]\nSwitchName=s1 Nodes=n1\n"
	for text, want := range map[string]string{
		spines + "SwitchName=s2 Node=n2":           `line 4: the key "Node"`,
		spines + "SwitchName=s2 Nodes=n2, n3":      "no space inside a list",
		spines + `SwitchName=s2 Nodes="n2`:         "quote without its partner",
		spines + "SwitchName=s2 Nodes=n2 Nodes=n3": "one too many",
		spines + "SwitchName=s2 Nodes=n[2":         "bracket without its partner",
		spines + "SwitchName=s1 Nodes=n2":          "s1 is defined already",
		spines + "SwitchName=s2 Switches=n[2-3]":   "the children n2, n3, which",
		spines + "Nodes=n2":                        "no SwitchName",
		spines + "Include more.conf":               "not a line of Key=Value",
		spines:                                     "line 1: switch top has the child s2",
		"- {topology: t, tree: {switches: [{switch: top, children: a}, {name: a, nodes: n1}]}}": "unknown keys name",
	} {
		_, results := krmtest.Files{}.Run(t, Function(), fromSlurm(text)...)
		krmtest.Has(t, results, krm.Error, want)
		assert.Equal(t, len(results), 1, results.String())
	}
}

func TestNodeLabelsGiveTiers(t *testing.T) {
	preset := func(name, labels string) []string { return []string{"preset=" + name, "data=" + nodes("n1:"+labels)} }
	one := nodes("n1:block=b,rack=r")
	runCases(t, []testCase{
		{name: "gcp", args: preset("gcp", "cloud.google.com/gce-topology-block=b,cloud.google.com/gce-topology-subblock=s,cloud.google.com/gce-topology-host=h"),
			want: "b@3(b.s@2(b.s.h@1(n1)))"},
		{name: "oci", args: preset("oci", "oci.oraclecloud.com/rdma.hpc_island_id=i,oci.oraclecloud.com/rdma.network_block_id=b,oci.oraclecloud.com/rdma.local_block_id=l"),
			want: "i@3(i.b@2(i.b.l@1(n1)))"},
		{name: "clique", args: fromLabels("clique", "n1:nvidia.com/gpu.clique=aa.1", "n2:nvidia.com/gpu.clique=bb.1"), want: "aa.1@1(n1) bb.1@1(n2)"},
		{name: "topograph 1.0", args: fromLabels("topograph,accelerator", "n1:fabric.topograph.run/tier-0=l,fabric.topograph.run/tier-1=s,accelerator.topograph.run/domain=d"),
			want: "s@3(s.l@2(s.l.d@1(n1)))"},
		{name: "topograph 0.3", args: preset("topograph", "network.topology.nvidia.com/spine=s,network.topology.nvidia.com/leaf=l"), want: "s@2(s.l@1(n1))"},
		{name: "topograph 0.1", args: preset("topograph", "network.topology.nvidia.com/datacenter=d,network.topology.nvidia.com/spine=s,network.topology.nvidia.com/block=b"),
			want: "d@3(d.s@2(d.s.b@1(n1)))"},
		{name: "Kueue's Topology", given: one + kueueTopology, args: []string{"source=labels"}, want: "b@2(b.r@1(n1))"},
		{name: "Volcano's config as a setting", given: one, args: []string{"discovery=" + discoveryConfig}, want: "fast.b@2(fast.b.r@1(n1))"},
		{name: "Volcano's config as data", given: one, args: []string{"source=labels", "data=" + discoveryConfig}, want: "fast.b@2(fast.b.r@1(n1))"},
		{name: "Volcano's ConfigMap", given: one + configMap("volcano-controller-configmap", "", map[string]string{"volcano-controller.conf": discoveryConfig}),
			args: []string{"source=labels"}, want: "fast.b@2(fast.b.r@1(n1))"},
		{name: "Volcano's config, disabled", given: one, args: []string{"discovery=" + strings.ReplaceAll(discoveryConfig, "true", "false")}, fails: "no enabled source"},
		{name: "no levels", given: nodes("n1:nvidia.com/gpu.clique=a.1"), args: []string{"source=labels"}, fails: "have labels of: clique"},
		{name: "an unknown preset", args: preset("azure", "a=b"), fails: "accelerator, aws"},
		{name: "a level twice", args: fromLabels("rack,rack", "n1:rack=r"), fails: "rack twice"},
		{name: "narrowest first", args: fromLabels("kubernetes.io/hostname,rack", "n1:rack=r"), fails: "widest first"},
		{name: "a Node twice", args: fromLabels("rack", "n1:rack=r", "n1:rack=s"), fails: "twice with different labels (n1)"},
	})
}

package hypernode

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/topology"
)

// fuzz holds that any capture gives either a plain error, or HyperNodes that pass the checks and then stay as they are.
func fuzz(f *testing.F, source string, more []string, seeds ...string) {
	for _, seed := range seeds {
		generate(f, append(more, "source="+source, "data="+seed)...)
		f.Add(seed)
		f.Add(seed[:len(seed)/2])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, _ := providers(settings{}, nil, nil).find(source); source == "slurm" {
			// A few bytes can stand for a million hosts, which would only slow the search.
			if g, _ := s.Provider.Graph(topology.Input{Captures: []topology.Capture{{Text: text}}}); size(g) > 1000 {
				return
			}
		}
		args := append([]string{"source=" + source, "data=" + text}, more...)
		files, results := krmtest.Files{}.Run(t, Function(), args...)
		for _, r := range results {
			assert.Assert(t, !strings.Contains(r.Message(), "internal error") && r.Object.Kind != "HyperNode", r.Message())
		}
		if !results.Failed() {
			assert.Assert(t, len(files) > 0)
			assert.DeepEqual(t, files.Must(t, Function(), args...), files)
		}
	})
}

func size(g topology.Graph) int {
	n := len(g.Ports)
	for _, d := range g.Domains {
		n += len(d.Hosts)
	}
	return n
}

const smallCore cables = "a:h1,h2 b:h3,h2 c:h4 s>a,b t>c u>s,t"

func FuzzIbnetdiscover(f *testing.F) {
	fuzz(f, "ibnetdiscover", nil, twoPods.ib(), smallCore.ib(), "Switch 8 \"S-1\" # \"MF0;A:B/U1\"\n[1][ext 2] \"H-2\"[1](2) # \"h mlx5_0\"\n")
}

func FuzzUFM(f *testing.F) { fuzz(f, "ufm", nil, cables("a:h1 b:h2 s>a,b").ufm(), smallCore.ufm()) }

func FuzzLLDP(f *testing.F) {
	fuzz(f, "lldp", []string{"host=h1"}, smallCore.lldp(), oneNeighbour, json0)
}

func FuzzSlurmConf(f *testing.F) {
	fuzz(f, "slurm", nil, slurmTree, printedTree, printedBlocks, "BlockName=a Nodes=r[1-2]n[08-10]\nBlockName=b \\\n Nodes=\"x, y\" # two\nBlockSizes=2,4\n")
}

func FuzzSlurmYAML(f *testing.F) {
	fuzz(f, "slurm", nil, slurmTopologies, "- {topology: b, block: {block_sizes: [1, 2], blocks: [{block: a, nodes: [x]}, {block: b, nodes: z}]}}")
}

func FuzzLabels(f *testing.F) {
	fuzz(f, "labels", []string{"levels=block,rack"}, nodes("n1:block=a,rack=1", "n2:block=B_,rack=1", "n3:rack=", "n4:rack=2"),
		`{"apiVersion":"v1","kind":"NodeList","items":[{"metadata":{"name":"n","labels":{"rack":"r"}}}]}`)
}

func FuzzDiscovery(f *testing.F) {
	fuzz(f, "labels", []string{"nodes=" + nodes("n1:block=a,rack=1")}, discoveryConfig)
}

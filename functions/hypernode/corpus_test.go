package hypernode

import (
	"os"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func corpus(t *testing.T, name string) string {
	data, err := os.ReadFile(krmtest.Corpus(t, name))
	assert.NilError(t, err)
	return string(data)
}

// sizes returns the numbers of members on each tier.
func sizes(t *testing.T, files krmtest.Files) map[int][]int {
	byTier := map[int][]int{}
	for _, o := range files.List(t).Of(hyperNodeType()) {
		tier := o.Get("spec", "tier").Int()
		byTier[tier] = append(byTier[tier], o.Get("spec", "members").Len())
		slices.Sort(byTier[tier])
	}
	return byTier
}

func TestCorpusFourRails(t *testing.T) {
	capture := corpus(t, "volcano/ibnetdiscover/four-rail.out")
	args := func(text string) []string { return []string{"source=ibnetdiscover", "hosts=dgx", "data=" + text} }
	whole := generate(t, args(capture)...)
	assert.DeepEqual(t, sizes(t, whole), map[int][]int{1: {10, 11, 14, 15, 16, 17, 18, 18}, 2: {8}})

	_, said := whole.Run(t, Function(), args(capture)...)
	krmtest.Has(t, said, krm.Warning, "left out 72 adapters", `69 as "MT4129`, "localhost")

	// A cable is two lines, each of which names the other's device and port.
	lines := strings.Split(capture, "\n")
	var ends [][2]string
	device := ""
	for _, line := range lines {
		var end [2]string
		if parts := strings.Split(line, `"`); len(parts) > 2 && line[0] != '[' {
			device = parts[1]
		} else if len(parts) > 2 {
			near, _, _ := strings.Cut(line, "]")
			far, _, _ := strings.Cut(parts[2], "]")
			end = [2]string{device + near, parts[1] + far}
		}
		ends = append(ends, end)
	}
	for i := 0; i < len(lines); i += 23 {
		if other := slices.Index(ends, [2]string{ends[i][1], ends[i][0]}); ends[i][0] != "" {
			cut := slices.Clone(lines)
			cut[i], cut[other] = "", ""
			assert.DeepEqual(t, generate(t, args(strings.Join(cut, "\n"))...), whole)
		}
	}

	_, results := whole.Run(t, Function(), args(capture[:len(capture)/20])...)
	krmtest.Has(t, results, krm.Error, "cut short")
}

func TestRealSlurmFilesGiveTheirTrees(t *testing.T) {
	leaves, pairs := slices.Repeat([]int{8}, 12), slices.Repeat([]int{2}, 6)
	assert.DeepEqual(t, sizes(t, generate(t, fromSlurm(corpus(t, "volcano/slurm/tree.conf"))...)), map[int][]int{1: leaves, 2: pairs, 3: {6}})
	assert.DeepEqual(t, sizes(t, generate(t, fromSlurm(corpus(t, "volcano/slurm/block.conf"))...)), map[int][]int{1: leaves, 2: pairs, 3: {2, 2, 2}})
}

func TestOtherRealCapturesAreReadOrRefused(t *testing.T) {
	data := func(name string) string { return "data=" + corpus(t, name) }
	runCases(t, []testCase{
		{name: "no switch", args: []string{"source=ibnetdiscover", data("volcano/ibnetdiscover/no-switch.out")}, fails: "has no switch"},
		{name: "ports report", args: []string{"source=ibnetdiscover", data("volcano/ibnetdiscover/ports-report.out")}, fails: "without -p"},
		{name: "UFM", args: []string{"source=ufm", data("volcano/ufm/ports-two-records.json")}, like: `^slg02-07-\w+@1\(luna-0218\)$`, warning: "cut short"},
		{name: "Volcano's config", given: nodes("n1:volcano.sh/tor=t", "n2:volcano.sh/hypercluster=c,volcano.sh/hypernode=h"),
			args: []string{"discovery=" + corpus(t, "volcano/config/volcano-discovery.yaml")},
			like: `^topologya2-t-\w+@1\(n1\) topologya3-c-\w+@2\(topologya3-c-h-\w+@1\(n2\)\)$`},
		{name: "Kueue's sample", given: corpus(t, "volcano/config/kueue-sample-gpu-queues.yaml"), want: "b@2(b.r@1(n1))",
			args: []string{"source=labels", "data=" + nodes("n1:cloud.provider.com/topology-block=b,cloud.provider.com/topology-rack=r")}},
		{name: "a real dump", args: []string{"levels=kubernetes.io/os,kubernetes.io/arch", data("nodes/kubeadm-1.23-nodes.json")}, like: `^linux@2\(linux.amd64@1\(.+\)\)$`},
	})
}

package hypernode

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// typesIn lists the types of the objects in the files.
func typesIn(t *testing.T, files krmtest.Files) string {
	types := map[string]bool{}
	for _, o := range files.List(t).Items() {
		types[o.Type().Kind+"@"+o.Type().APIVersion[strings.Index(o.Type().APIVersion, "/")+1:]] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(types)), " ")
}

func TestOnlyTheSchedulersObjectsAreWritten(t *testing.T) {
	racks := fromLabels("rack", "a:rack=r1", "b:rack=r2")
	files := krmtest.Files{}
	// Each run starts from the one before, so what no longer belongs must go.
	for _, c := range []struct{ settings, want string }{
		{"kueue=true", "HyperNode@v1alpha1 Topology@v1beta2"},
		{"scheduler=kueue", "ResourceFlavor@v1beta2 Topology@v1beta2"},
		{"scheduler=kueue kueueVersion=v0.14.3", "ResourceFlavor@v1beta1 Topology@v1beta1"},
		{"scheduler=kueue kueueVersion=0.13", "ResourceFlavor@v1beta1 Topology@v1alpha1"},
		{"scheduler=volcano kueue=true", "HyperNode@v1alpha1"},
	} {
		files = files.Must(t, Function(), append(strings.Fields(c.settings), racks...)...)
		assert.Equal(t, typesIn(t, files), c.want, c.settings)
	}
	assert.Equal(t, len(generate(t, append(racks, "only=workloads")...)), 0)

	flavor := generate(t, append(racks, "scheduler=kueue", "kueue=gpu", "flavorLabels=pool=a")...).Object(t, "resourceflavor_gpu.yaml")
	assert.Equal(t, string(flavor.Get("spec").JSON()), `{"nodeLabels":{"pool":"a"},"topologyName":"gpu"}`)
}

func TestALevelThatSomeNodesLackIsSaidToHideThemFromKueue(t *testing.T) {
	_, results := krmtest.Files{}.Run(t, Function(), append(fromLabels("island,block", "a:island=i,block=l", "b:block=l", "c:block=l"), "kueue=default")...)
	krmtest.Has(t, results, krm.Warning, "the level island", "Kueue ignores the 2 of 3 nodes", "b, c")
}

// labelsIn returns the labels that a note gives each node, without their prefix.
func labelsIn(t *testing.T, files krmtest.Files) map[string]string {
	given := map[string]string{}
	for _, entry := range files.Object(t, "nodelabels_default.yaml").Get("spec", "labels").Items() {
		for _, node := range entry.Get("nodes").Strings() {
			given[node] = strings.TrimSpace(given[node] + " " + strings.TrimPrefix(entry.Get("key").Text(), levelPrefix) + "=" + entry.Get("value").Text())
		}
	}
	return given
}

func TestKueueGetsEveryLevelOnEveryNodeOfACabledFabric(t *testing.T) {
	files := generate(t, fromIB(twoPods+" lone:h5", "scheduler=kueue")...)
	assert.DeepEqual(t, labelsIn(t, files), map[string]string{
		"h1": "leaf=a1 spine=s1", "h2": "leaf=a1 spine=s1", "h3": "leaf=b1 spine=s1", "h4": "leaf=b1 spine=s1", "h5": "leaf=lone spine=lone",
	})
	assert.Assert(t, files.Object(t, "nodelabels_default.yaml").IsLocalConfig())
	assert.Equal(t, string(files.Object(t, "topology_default.yaml").Get("spec", "levels").JSON()),
		`[{"nodeLabel":"topology.specialize.krm/spine"},{"nodeLabel":"topology.specialize.krm/leaf"},{"nodeLabel":"kubernetes.io/hostname"}]`)
}

func TestKueuesLabelsAreAsStickyAndGuardedAsHyperNodes(t *testing.T) {
	before := generate(t, fromIB(twoPods, "scheduler=kueue")...)
	after := before.Must(t, Function(), fromIB("a2:h1,h2 b1:h3,h4 b2:h3,h4 s2>a2,b1,b2", "scheduler=kueue")...)
	assert.DeepEqual(t, labelsIn(t, after), labelsIn(t, before))

	cut := strings.Join(strings.Split(twoPods.ib(), "\n")[:4], "\n")
	_, results := before.Run(t, Function(), "source=ibnetdiscover", "scheduler=kueue", "data="+cut)
	krmtest.Has(t, results, krm.Error, "seems cut short, and would drop 3 of 4 nodes")
	krmtest.Has(t, results, krm.Warning, "the first on line 4")
}

func cliques(values ...string) string {
	var words []string
	for i, value := range values {
		words = append(words, "h"+string(rune('1'+i))+":nvidia.com/gpu.clique="+value)
	}
	return "nodes=" + nodes(words...)
}

func TestNVLinkDomainsAreATierBelowTheLeaves(t *testing.T) {
	racks := cliques("p", "q", "r", "")
	const want = "s1@3(a1@2(nvlink-p@1(h1) nvlink-q@1(h2)) b1@2(nvlink-r@1(h3) h4))"
	files := generate(t, fromIB(twoPods, racks, "scheduler=volcano")...)
	assert.Equal(t, shape(t, files), want)
	failed := files.Must(t, Function(), fromIB("a2:h1,h2 b2:h3,h4 s2>a2,b2", racks, "scheduler=volcano")...)
	assert.Equal(t, shape(t, failed), want)

	const plain = "s1@2(a1@1(h1 h2) b1@1(h3 h4))"
	assert.Equal(t, shape(t, generate(t, fromIB(twoPods, racks)...)), plain)
	spanning, results := krmtest.Files{}.Run(t, Function(), fromIB(twoPods, cliques("p", "q", "q", "r"), "scheduler=volcano")...)
	assert.Equal(t, shape(t, spanning), plain)
	krmtest.Has(t, results, krm.Warning, "no tier for NVLink", "(q)")
}

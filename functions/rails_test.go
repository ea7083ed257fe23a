package functions_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/functions/rails"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// railFleet has one package, whose pipeline has the steps, on each cluster that has a file.
func railFleet(steps ...string) files {
	return files{
		"Kptfile":       kptfile("fleet"),
		"networks.yaml": network("rdma", role("10.128.0.0/9", "pool"), role("fd00::/32", "pool")),
		"set.yaml": `apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata: {name: fabric}
spec:
  upstream: {repo: blueprints, package: fabric, workspaceName: v1}
  targets: [{repositorySelector: {}, template: {injectors: [{nameExpr: repository.name}]}}]
`,
		"blueprints/fabric/Kptfile": kptfile("fabric") + "pipeline:\n  mutators:\n  - exec: specialize " + strings.Join(steps, "\n  - exec: specialize ") + "\n",
		"blueprints/fabric/site.yaml": `apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata: {name: site, annotations: {config.kubernetes.io/local-config: "true", kpt.dev/config-injection: required}}
spec: {clusterName: example}
`,
	}
}

func railCluster(name string, settings ...string) files {
	annotations := "rails.specialize.krm/network: rdma"
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		annotations += fmt.Sprintf(", rails.specialize.krm/%s: %q", key, value)
	}
	return files{name + ".yaml": fmt.Sprintf(
		"apiVersion: infra.nephio.org/v1alpha1\nkind: WorkloadCluster\nmetadata: {name: %s, annotations: {%s}}\nspec: {clusterName: %[1]s}\n", name, annotations)}
}

func railBlocks(t *testing.T, fleet files) map[string]netip.Prefix {
	blocks := map[string]netip.Prefix{}
	for _, b := range networks.RailBlocks(fleet.List(t).Of(networks.RailPoolType())) {
		blocks[strings.Split(b.Pool.Path, "/")[1]+"/"+b.Pool.Name()] = b.Prefix
	}
	return blocks
}

func TestRailsNeverOverlapAndANewClusterMovesNone(t *testing.T) {
	fleet, before := railFleet("rails"), map[string]netip.Prefix{}
	// Each new cluster sorts before the others.
	for i, length := range []int{20, 22, 17, 64, 24, 20} {
		fleet = fleet.With("", railCluster(fmt.Sprint("c", 9-i), "count=11", "link=roce", fmt.Sprint("prefixLength=", length))).Must(t, named("fleet"))
		after := railBlocks(t, fleet)
		assert.Equal(t, len(after), 11*(i+1))
		for name, prefix := range after {
			assert.Check(t, !before[name].IsValid() || before[name] == prefix, "%s moved", name)
			for otherName, other := range after {
				assert.Check(t, name == otherName || !prefix.Overlaps(other), "%s overlaps %s", name, otherName)
			}
		}
		before = after
	}
	assert.DeepEqual(t, fleet.Must(t, named("fleet")), fleet)
}

func TestEachSiteGetsTheNetworksOfItsLink(t *testing.T) {
	fleet := railFleet("rails", "all").With("", railCluster("ib", "count=1", "link=infiniband")).
		With("", railCluster("roce", "count=1", "link=roce", "resourceName=example.com/nic_{n}")).With("", railCluster("cloud")).Must(t, named("fleet"))
	ib, roce := krmtest.Objects(t, fleet["sites/ib/fabric/rails.yaml"])[1], krmtest.Objects(t, fleet["sites/roce/fabric/rails.yaml"])[1]
	assert.Equal(t, ib.Type().Kind+" "+roce.Type().Kind, "SriovIBNetwork SriovNetwork")
	assert.Equal(t, string(roce.Get("spec").JSON()), `{"resourceName":"nic_0","networkNamespace":"default","ipam":"{\"type\":\"nv-ipam\",\"poolName\":\"rail0\"}"}`)
	assert.Equal(t, fleet["sites/cloud/fabric/rails.yaml"]+fleet["plans/cloud.yaml"], "")
}

func TestRailsAfterAllSayWhatIsWrong(t *testing.T) {
	_, results := railFleet("all", "rails").With("", railCluster("a", "count=1", "link=roce")).Run(t, named("fleet"))
	krmtest.Has(t, results, krm.Error, "run `specialize all` after `specialize rails`")
}

func TestAuditSeesARailThatWasEditedByHand(t *testing.T) {
	fleet := railFleet("rails").With("", railCluster("a", "count=1", "link=roce")).With("", railCluster("b", "count=1", "link=roce")).Must(t, named("fleet"))
	_, results := fleet.Replace(t, "sites/b/fabric/rails.yaml", "10.129.0.0", "10.128.0.0").Run(t, named("audit"))
	krmtest.Has(t, results, krm.Error, "a pool overlaps")
}

func TestRailsOfAPackageThatIsRenderedInPlace(t *testing.T) {
	blueprint := railFleet("rails", "all")
	site := railCluster("a", "count=2", "link=roce").With("", files{"Kptfile": blueprint["blueprints/fabric/Kptfile"], "networks.yaml": blueprint["networks.yaml"]})
	two := site.Must(t, named("render"))
	assert.Equal(t, len(krmtest.Objects(t, two["rails.yaml"])), 4)
	assert.DeepEqual(t, two.Must(t, named("render")), two)

	one := two.With("", railCluster("a", "count=1", "link=infiniband")).Must(t, named("render"))
	assert.Equal(t, len(krmtest.Objects(t, one["rails.yaml"])), 2)
	assert.Check(t, cmp.Contains(one["rails.yaml"], "SriovIBNetwork"))
	assert.Equal(t, len(one.List(t).Packages()[0].NotReady()), 0)
}

func railJob(optIn, template string) string {
	return "apiVersion: batch/v1\nkind: Job\nmetadata: {name: j, annotations: {specialize.krm/rails: " + optIn + "}}\nspec: {template: {" + template + "}}\n"
}

const railPod = "spec: {containers: [{name: log}, {name: c, resources: {limits: {nvidia.com/gpu: 8}}}]}"

func TestRailsComeAfterAPodsOwnAttachmentsAndGoAgain(t *testing.T) {
	for own, want := range map[string]string{
		"":                                  "default/rail0,default/rail1",
		"storage@net9":                      "storage@net9,default/rail0,default/rail1",
		`[{"name": "storage", "mac": "a"}]`: `[{"name": "storage", "mac": "a"},{"name":"rail0","namespace":"default"},{"name":"rail1","namespace":"default"}]`,
	} {
		template := railPod
		if own != "" {
			template = "metadata: {annotations: {k8s.v1.cni.cncf.io/networks: '" + own + "'}}, " + railPod
		}
		before := files{"j.yaml": railJob("auto", template)}
		attached := before.Must(t, named("rails"), "only=workloads", "count=3").Must(t, named("rails"), "only=workloads", "count=2")
		pod := attached.Object(t, "j.yaml").Get("spec", "template")
		assert.Equal(t, pod.Get("metadata", "annotations", "k8s.v1.cni.cncf.io/networks").Text(), want)
		const both = `"nvidia.com/rail0":"1","nvidia.com/rail1":"1"`
		assert.Equal(t, string(pod.Get("spec", "containers").JSON()),
			`[{"name":"log"},{"name":"c","resources":{"limits":{"nvidia.com/gpu":8,`+both+`},"requests":{`+both+`}}}]`)
		assert.DeepEqual(t, attached.Must(t, named("rails"), "only=workloads", "count=2"), attached)
		assert.Equal(t, string(attached.Must(t, named("rails")).Object(t, "j.yaml").Root().JSON()), string(before.Object(t, "j.yaml").Root().JSON()))
	}
}

func TestRailsRefuseWhatCannotWork(t *testing.T) {
	const site = "count=2 link=roce network=rdma "
	for _, c := range []struct{ job, settings, want string }{
		{railJob(`"true"`, railPod), "", "this site has none"},
		{railJob("yes", railPod), "", `use "true" or "false", or auto`},
		{railJob("auto", strings.Replace(railPod, "{", "{hostNetwork: true, ", 1)), site, "Multus attaches nothing"},
		{railJob("auto", strings.Replace(railPod, "gpu: 8", "gpu: 8, nvidia.com/rail1: 2", 1)), site, "is there already"},
		{railJob("auto", "metadata: {annotations: {k8s.v1.cni.cncf.io/networks: '[{'}}, "+railPod), site, "is not a JSON list"},
		{"", "count=2 network=rdma", "link is missing"},
		{"", "count=2 link=roce", "network is missing"},
		{"", site + "resourceName=nvidia.com/rail", "put {n} into it"},
		{"", site + "resourceName=rail{n}", "use a domain, a slash"},
		{"", site + "prefixLength=29", "a /29 has 6 addresses"},
		{"", site + "prefixLength=32", "use 1 to 30"},
		{"", "count=1000", "use 0 to 64"},
	} {
		_, results := files{"Kptfile": kptfile("a"), "j.yaml": c.job}.Run(t, named("rails"), strings.Fields(c.settings)...)
		krmtest.Has(t, results, krm.Error, c.want)
	}
}

func TestATrainJobGetsItsRailsThroughItsOwnFields(t *testing.T) {
	job := func(trainer string) string {
		return "apiVersion: trainer.kubeflow.org/v1alpha1\nkind: TrainJob\nmetadata: {name: tune, annotations: {specialize.krm/rails: \"true\"}}\n" +
			"spec: {runtimeRef: {name: torch}, trainer: {" + trainer + "}}\n"
	}
	settings := []string{"only=workloads", "count=1"}
	out, results := krmtest.Filter(t, rails.Function(), job("resourcesPerNode: {limits: {nvidia.com/gpu: 4}}"), settings...)
	assert.Equal(t, results.String(), "")
	spec := krmtest.Objects(t, out)[0].Get("spec")
	assert.Equal(t, spec.Get("trainer", "resourcesPerNode", "limits", "nvidia.com/rail0").Text(), "1")
	assert.Assert(t, strings.Contains(string(spec.Get("runtimePatches").JSON()), `"k8s.v1.cni.cncf.io/networks":"default/rail0"`))
	again, _ := krmtest.Filter(t, rails.Function(), out, settings...)
	assert.Equal(t, again, out)

	_, results = krmtest.Filter(t, rails.Function(), job("numNodes: 2"), settings...)
	krmtest.Has(t, results, krm.Error, "no container asks for a whole GPU")
}

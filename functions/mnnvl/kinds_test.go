package mnnvl_test

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions/mnnvl"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func TestAutoGivesEachSiteWhatItHas(t *testing.T) {
	f, blueprint := mnnvl.Function(), krmtest.Files{"w.yaml": job("specialize.krm/mnnvl: auto", gpuPod)}
	wired, results := blueprint.Run(t, f, "enabled=true")
	assert.Equal(t, results.String(), "")
	assert.Assert(t, wired[domainFile] != "" && strings.Contains(wired["w.yaml"], "train-channel"))
	for _, before := range []krmtest.Files{blueprint, wired} {
		plain, results := before.Run(t, f, "enabled=false")
		assert.Equal(t, results.String(), "")
		assert.DeepEqual(t, plain, blueprint)
	}
}

func TestADynamoServiceGetsTheChannelInItsOwnFields(t *testing.T) {
	graph := func(worker string) string {
		return workload("nvidia.com/v1alpha1", "DynamoGraphDeployment", optIn, `{services: {Frontend: {replicas: 1}, Worker: {`+worker+`}, `+
			`Intel: {resources: {limits: {gpu: "1", gpuType: gpu.intel.com/xe}}}}}`)
	}
	f, before := mnnvl.Function(), krmtest.Files{"w.yaml": graph(`resources: {limits: {gpu: "4"}}`)}
	wired := before.Must(t, f, "enabled=true")
	assert.Equal(t, asJSON(t, wired["w.yaml"]), asJSON(t, graph(`resources: {limits: {gpu: "4"}, claims: [{name: mnnvl-claim}]}, `+
		`extraPodSpec: {resourceClaims: [{name: mnnvl-claim, resourceClaimTemplateName: train-channel}]}`)))
	assert.DeepEqual(t, wired.Must(t, f, "enabled=true"), wired)

	racked := before.Must(t, f, "enabled=true", "sameRack=true")
	spec := racked.Object(t, "w.yaml").Get("spec", "services", "Worker", "extraPodSpec")
	assert.Assert(t, spec.Get("affinity").Exists() && spec.Get("resourceClaims").Len() == 1, racked["w.yaml"])
}

func TestASettingAddsAKind(t *testing.T) {
	f := mnnvl.Function()
	before := krmtest.Files{"w.yaml": workload("kubeflow.org/v1", "TFJob", optIn, "{tfReplicaSpecs: {Worker: {template: {spec: "+gpuPod+"}}}}")}
	_, results := before.Run(t, f, "enabled=true")
	krmtest.Has(t, results, krm.Error, "this kind is not known", "setting kinds")

	wired := before.Must(t, f, "enabled=true", "kinds=TFJob.kubeflow.org=spec.tfReplicaSpecs.*.template.spec")
	assert.Assert(t, wired[domainFile] != "" && strings.Contains(wired["w.yaml"], "train-channel"))

	_, results = before.Run(t, f, "enabled=true", "kinds=TFJob.kubeflow.org=spec.tfReplicaSpecs.*.template")
	krmtest.Has(t, results, krm.Error, "spec.tfReplicaSpecs.Worker.template", "is no pod's spec")
	_, results = before.Run(t, f, "kinds=TFJob")
	krmtest.Has(t, results, krm.Error, "KIND.GROUP=PATH")
}

func TestATypoInAWorkloadsTypeIsNamed(t *testing.T) {
	for typed, want := range map[[2]string]string{
		{"grove.io/v1alpha1", "PodcliqueSet"}:  "write PodCliqueSet",
		{"jobset.x-k8s.io/v1alpha2", "Jobset"}: "write JobSet",
		{"grove.io", "PodCliqueSet"}:           "write grove.io/",
	} {
		_, results := krmtest.Filter(t, mnnvl.Function(), workload(typed[0], typed[1], "", "{}"), "enabled=true")
		krmtest.Has(t, results, krm.Error, want)
	}
	_, results := krmtest.Filter(t, mnnvl.Function(), workload("grove.io/v1alpha1", "PodClique", "", "{}"), "enabled=true")
	assert.Equal(t, results.String(), "")
}

func TestATrainJobThatNeedsNVLinkIsSentToItsRuntime(t *testing.T) {
	job := workload("trainer.kubeflow.org/v1alpha1", "TrainJob", optIn, "{runtimeRef: {name: train, kind: TrainingRuntime}}")
	_, results := krmtest.Filter(t, mnnvl.Function(), job, "enabled=true")
	krmtest.Has(t, results, krm.Error, "put this annotation and the GPUs into a TrainingRuntime")

	runtime := workload("trainer.kubeflow.org/v1alpha1", "TrainingRuntime", optIn,
		"{template: {spec: {replicatedJobs: [{name: node, template: {spec: {template: {spec: "+gpuPod+"}}}}]}}}")
	out, results := krmtest.Filter(t, mnnvl.Function(), job+"---\n"+runtime, "enabled=true")
	assert.Equal(t, results.String(), "")
	assert.Assert(t, strings.Contains(out, "kind: ComputeDomain"))
}

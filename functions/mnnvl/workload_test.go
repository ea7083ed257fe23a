package mnnvl_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions/mnnvl"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const domainFile = "ml/computedomain_train.yaml"

func workload(apiVersion, kind, annotations, spec string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: train\n  namespace: ml\n  annotations: {%s}\nspec: %s\n", apiVersion, kind, annotations, spec)
}

func job(annotations, pod string) string {
	return workload("batch/v1", "Job", annotations, "{template: {spec: "+pod+"}}")
}

func asJSON(t *testing.T, text string) string {
	return string(krmtest.Objects(t, text)[0].Root().JSON())
}

func TestRows33And36EveryKind(t *testing.T) {
	const claims = `resourceClaims: [{name: mnnvl-claim, resourceClaimTemplateName: train-channel}]`
	pods := map[string][2]string{
		"resource": {
			`{initContainers: [{name: i, resources: {requests: {nvidia.com/gpu: 1}}}], containers: [{name: log}, {name: c, resources: {limits: {nvidia.com/gpu: 4}}}]}`,
			`{initContainers: [{name: i, resources: {requests: {nvidia.com/gpu: 1}, claims: [{name: mnnvl-claim}]}}], ` +
				`containers: [{name: log}, {name: c, resources: {limits: {nvidia.com/gpu: 4}, claims: [{name: mnnvl-claim}]}}], ` + claims + `}`,
		},
		"DRA": {draPod, `{containers: [{name: c, resources: {claims: [{name: g}, {name: mnnvl-claim}]}}], ` +
			`resourceClaims: [{name: g, resourceClaimTemplateName: devices}, {name: mnnvl-claim, resourceClaimTemplateName: train-channel}]}`},
	}
	for _, k := range []struct{ apiVersion, kind, spec, selects string }{
		{"jobset.x-k8s.io/v1alpha2", "JobSet", "{replicatedJobs: [{template: {spec: {template: {spec: CPU}}}}, {template: {spec: {template: {spec: GPU}}}}]}", `"jobset.sigs.k8s.io/jobset-name":"train"`},
		{"leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "{leaderWorkerTemplate: {leaderTemplate: {spec: GPU}, workerTemplate: {spec: GPU}}}", `"matchLabelKeys":["leaderworkerset.sigs.k8s.io/group-key"]`},
		{"leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "{leaderWorkerTemplate: {workerTemplate: {spec: GPU}}}", `"leaderworkerset.sigs.k8s.io/name":"train"`},
		{"batch.volcano.sh/v1alpha1", "Job", "{tasks: [{template: {spec: GPU}}, {template: {spec: GPU}}]}", `"volcano.sh/job-name":"train"`},
		{"kubeflow.org/v2beta1", "MPIJob", "{mpiReplicaSpecs: {Launcher: {template: {spec: CPU}}, Worker: {template: {spec: GPU}}}}", `"training.kubeflow.org/job-name":"train"`},
		{"kubeflow.org/v1", "PyTorchJob", "{pytorchReplicaSpecs: {Master: {template: {spec: GPU}}, Worker: {template: {spec: GPU}}}}", `"training.kubeflow.org/job-name":"train"`},
		{"trainer.kubeflow.org/v1alpha1", "TrainingRuntime", "{template: {spec: {replicatedJobs: [{template: {spec: {template: {spec: GPU}}}}]}}}", `"matchLabelKeys":["jobset.sigs.k8s.io/jobset-name"]`},
		{"ray.io/v1", "RayCluster", "{headGroupSpec: {template: {spec: CPU}}, workerGroupSpecs: [{template: {spec: GPU}}]}", `"ray.io/cluster":"train"`},
		{"ray.io/v1", "RayJob", "{rayClusterSpec: {headGroupSpec: {template: {spec: GPU}}, workerGroupSpecs: [{template: {spec: GPU}}]}}", `{"key":"ray.io/cluster","operator":"Exists"}`},
		{"nvidia.com/v1beta1", "DynamoGraphDeployment", "{components: [{name: front}, {podTemplate: {spec: GPU}}]}", `"nvidia.com/dynamo-graph-deployment-name":"train"`},
		{"batch/v1", "Job", "{template: {spec: GPU}}", `"batch.kubernetes.io/job-name":"train"`},
		{"apps/v1", "StatefulSet", "{selector: {matchLabels: {app: t}}, template: {spec: GPU}}", `"labelSelector":{"matchLabels":{"app":"t"}}`},
	} {
		for name, pod := range pods {
			t.Run(k.apiVersion+"/"+k.kind+"/"+name, func(t *testing.T) {
				text := func(pod string) string {
					return workload(k.apiVersion, k.kind, optIn, strings.NewReplacer("GPU", pod, "CPU", cpuPod).Replace(k.spec))
				}
				f, before := mnnvl.Function(), krmtest.Files{"w.yaml": text(pod[0]), "t.yaml": template("v1", gpuRequest)}
				wired, results := before.Run(t, f, "enabled=true")
				assert.Equal(t, results.String(), "")
				assert.Equal(t, len(wired), 3)
				assert.Equal(t, asJSON(t, wired["w.yaml"]), asJSON(t, text(pod[1])))
				assert.Equal(t, string(wired.Object(t, domainFile).Get("spec").JSON()), `{"numNodes":0,"channel":{"resourceClaimTemplate":{"name":"train-channel"}}}`)
				assert.DeepEqual(t, wired.Must(t, f, "enabled=true"), wired)

				racked := wired.Must(t, f, "enabled=true", "sameRack=true")
				assert.Equal(t, strings.Count(asJSON(t, racked["w.yaml"]), k.selects), strings.Count(k.spec, "GPU"))
				assert.DeepEqual(t, racked.Must(t, f, "enabled=true", "sameRack=true"), racked)
				assert.DeepEqual(t, racked.Must(t, f, "enabled=true"), wired)

				assert.DeepEqual(t, racked.Replace(t, "w.yaml", optIn, "a: b").Must(t, f), before.Replace(t, "w.yaml", optIn, "a: b"))
				assert.DeepEqual(t, wired.Without("w.yaml").Must(t, f), before.Without("w.yaml"))
			})
		}
	}
}

func TestWorkloadsThatAreLeftOrRefused(t *testing.T) {
	named := strings.ReplaceAll(channelPod, "imex", "mnnvl-claim")
	rows := []row{
		{name: "34 not opted in", input: job("", gpuPod)},
		{name: "34 opted out", input: job(`specialize.krm/mnnvl: "false"`, gpuPod)},
		{name: "34 own channel", input: job(optIn, channelPod) + theirDomain, notes: "workload's own"},
		{name: "34 own channel from elsewhere", input: job(optIn, named), warns: "their-channel|no ComputeDomain in the package"},
		{name: "36 a person's wiring stays", input: job("", strings.ReplaceAll(named, "their", "train")) + strings.NewReplacer("theirs", "train", "their", "train").Replace(theirDomain)},
		{name: "35 feature off", input: job(optIn, gpuPod), settings: "enabled=false", fails: "Job ml/train|specialize.krm/mnnvl|not enabled"},
		{name: "35 domain taken", input: job(optIn, gpuPod) + strings.Replace(theirDomain, "theirs", "train", 1), fails: "taken by ComputeDomain ml/train"},
		{name: "35 channel taken", input: job(optIn, gpuPod) + strings.Replace(theirDomain, "their-", "train-", 1), fails: "taken by ComputeDomain ml/theirs"},
		{name: "35 template taken", input: job(optIn, gpuPod) + strings.Replace(template("v1", ""), "devices,", "train-channel,", 1), fails: "taken by ResourceClaimTemplate"},
		{name: "35 two workloads", input: job(optIn, gpuPod) + "---\n" + workload("apps/v1", "StatefulSet", optIn, "{template: {spec: "+gpuPod+"}}"), fails: "StatefulSet|taken by Job"},
		{name: "the claim's name is taken", input: job(optIn, strings.ReplaceAll(draPod, "name: g", "name: mnnvl-claim")) + template("v1", gpuRequest), fails: "rename the claim"},
		{name: "no name", input: strings.Replace(job(optIn, gpuPod), "name: train", "generateName: train-", 1), fails: "metadata.name"},
		{name: "no GPUs", input: job(optIn, cpuPod), fails: "no effect"},
		{name: "no GPUs, and no need", input: job("specialize.krm/mnnvl: auto", cpuPod), warns: "no effect"},
		{name: "27 missing template", input: job(optIn, draPod), warns: `"devices"`, fails: "no effect"},
		{name: "32 quantity", input: job(optIn, `{containers: [{resources: {limits: {nvidia.com/gpu: 1}, requests: {nvidia.com/gpu: x}}}]}`), fails: "not a quantity"},
		{name: "unknown value", input: job("specialize.krm/mnnvl: enabled", gpuPod), fails: `"true" or "false"`},
		{name: "unquoted", input: job("specialize.krm/mnnvl: true", gpuPod), fails: "quotes"},
		{name: "another kind", input: workload("apps/v1", "Deployment", optIn, "{}"), fails: "do not work together"},
	}
	for i := range rows {
		rows[i].dialects = "auto"
	}
	runRows(t, rows)
}

func TestTheDomainFollowsItsWorkload(t *testing.T) {
	f, settings := mnnvl.Function(), []string{"enabled=true", "sameRack=true"}
	before := krmtest.Files{"w.yaml": job(optIn, gpuPod)}
	wired := before.Must(t, f, settings...)

	rename := func(files krmtest.Files) krmtest.Files {
		return files.Replace(t, "w.yaml", "name: train\n", "name: tune\n")
	}
	assert.DeepEqual(t, rename(wired).Must(t, f, settings...), rename(before).Must(t, f, settings...))

	moved := wired.Replace(t, "w.yaml", "namespace: ml", "namespace: web").Must(t, f, settings...)
	assert.Equal(t, len(moved), 2)
	assert.Equal(t, moved.Object(t, domainFile).Namespace(), "web")

	counted := wired.Replace(t, domainFile, "numNodes: 0", "numNodes: 18 # no DNS names")
	assert.DeepEqual(t, counted.Must(t, f, settings...), counted)

	idle := func(files krmtest.Files) krmtest.Files {
		return files.Replace(t, "w.yaml", "gpu: 8", "gpu: 0").Replace(t, "w.yaml", optIn, "specialize.krm/mnnvl: auto")
	}
	assert.DeepEqual(t, idle(wired).Must(t, f, settings...), idle(before))
}

func TestTheAuthorsRackRuleStays(t *testing.T) {
	pod := strings.Replace(gpuPod, "{", "{affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "+
		"[{labelSelector: {matchLabels: {batch.kubernetes.io/job-name: train}}, topologyKey: nvidia.com/gpu.clique}]}}, ", 1)
	f, before := mnnvl.Function(), krmtest.Files{"w.yaml": job(optIn, pod)}
	wired := before.Must(t, f, "enabled=true", "sameRack=true")
	assert.Equal(t, strings.Count(wired["w.yaml"], "topologyKey"), 1)
	assert.DeepEqual(t, wired.Replace(t, "w.yaml", optIn, "a: b").Must(t, f), before.Replace(t, "w.yaml", optIn, "a: b"))
}

func TestRow26WiresASetOnRequest(t *testing.T) {
	before := krmtest.Files{"set.yaml": pcs{name: "train", annotations: optIn, pod: draPod}.String(), "t.yaml": template("v1", gpuRequest)}
	wired, results := before.Run(t, mnnvl.Function(), "enabled=true", "dialect=group", "gpusPerNode=4")
	assert.Equal(t, count(results, krm.Warning), 1)
	krmtest.Has(t, results, krm.Warning, "1 of a node's 4")
	assert.Equal(t, marksOf(wired.Object(t, "set.yaml")), "")
	assert.Equal(t, strings.Count(wired["set.yaml"], "mnnvl-claim"), 2)
	assert.Equal(t, wired.Object(t, domainFile).Annotation("specialize.krm/mnnvl-for"), "PodCliqueSet.grove.io/train")
}

func TestCorpusMPIJobKeepsItsOwnChannel(t *testing.T) {
	data, err := os.ReadFile(krmtest.Corpus(t, "grove", "dra", "nvbandwidth-test-job-1.yaml"))
	assert.NilError(t, err)
	input := strings.Replace(string(data), "kind: MPIJob\nmetadata:\n", "kind: MPIJob\nmetadata:\n  annotations: {"+optIn+"}\n", 1)
	out, results := krmtest.Filter(t, mnnvl.Function(), input, "enabled=true")
	assert.Equal(t, out, input)
	krmtest.Has(t, results, krm.Info, "MPIJob nvbandwidth-test-1", "workload's own")
}

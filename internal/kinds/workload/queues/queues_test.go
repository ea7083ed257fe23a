package queues

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

const (
	site = `apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: gpus, namespace: ml}
spec: {clusterQueue: all}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: all}
spec:
  resourceGroups:
  - flavors: [{resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}, {resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}]
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: research}
spec: {capability: {nvidia.com/gpu: 8}}
`
	job = `apiVersion: batch/v1
kind: Job
metadata: {name: train, namespace: ml, labels: {kueue.x-k8s.io/queue-name: gpus}}
spec: {parallelism: 2, template: {spec: {containers: [{name: c, resources: {limits: {nvidia.com/gpu: 8, memory: 0}}}]}}}
`
	podGroup = `apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata: {name: train}
spec: {queue: research, minResources: {nvidia.com/gpu: 8, memory: 1Ti}}
`
)

func TestAJobMustBeOneThatItsQueueCanAdmit(t *testing.T) {
	for name, c := range map[string]struct {
		job   string
		edits []string
		want  string
	}{
		"within all the flavors":   {job, nil, ""},
		"past the quota":           {job, []string{"parallelism: 2", "parallelism: 3"}, "needs 24 of nvidia.com/gpu at once, and the ClusterQueue all allows 16"},
		"admitted in part":         {job, []string{"parallelism: 2", "parallelism: 3", "labels:", "annotations: {" + leastPodsKey + `: "2"}, labels:`}, ""},
		"borrowing from a cohort":  {job, []string{"parallelism: 2", "parallelism: 3", "  resourceGroups", "  cohortName: c\n  resourceGroups"}, ""},
		"a resource without quota": {job, []string{"memory: 0", "memory: 1Gi"}, "asks for memory, which the ClusterQueue all does not cover"},
		"one that Kueue ignores":   {job, []string{"memory: 0", "memory: 1Gi", "{name: all}", "{name: all, annotations: {" + uncountedKey + ": mem}}"}, ""},
		"a mistyped queue":         {job, []string{"queue-name: gpus", "queue-name: gpu"}, "no such LocalQueue; name one of gpus"},
		"another's namespace":      {job, []string{"train, namespace: ml", "train, namespace: other", "memory: 0", "memory: 1Gi"}, ""},
		"no namespace":             {job, []string{"train, namespace: ml", "train", "memory: 0", "memory: 1Gi"}, "does not cover"},
		"within the capability":    {podGroup, nil, ""},
		"past the capability":      {podGroup, []string{"gpu: 8, memory", "gpu: 16, memory"}, "the Queue research allows 8"},
		"Volcano's own queue":      {podGroup, []string{"queue: research, ", ""}, ""},
		"no such Queue":            {podGroup, []string{"queue: research", "queue: reserch"}, "no such Queue"},
	} {
		t.Run(name, func(t *testing.T) {
			read := func(text string) Summary {
				objects, err := krm.Parse("a.yaml", []byte(strings.NewReplacer(c.edits...).Replace(text)))
				assert.NilError(t, err)
				return Read(workload.Table{}, objects)
			}
			if err := Check(read(c.job), read(site)); c.want == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, c.want)
			}
		})
	}
}

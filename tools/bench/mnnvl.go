package main

import (
	"fmt"
	"strings"
)

const gpuSetItem = `- apiVersion: grove.io/v1alpha1
  kind: PodCliqueSet
  metadata:
    name: serve-%[1]d
    namespace: ml
    labels:
      app.kubernetes.io/name: serve-%[1]d
    annotations:
      internal.config.kubernetes.io/path: serve-%[1]d.yaml
  spec:
    replicas: 2
    template:
      cliques:
      - name: decode
        spec:
          roleName: decode
          replicas: 4
          podSpec:
            containers:
            - name: engine
              image: example.com/inference/engine:1.0
              args: [--model, /models/large, --tensor-parallel, "16"]
              resources:
                limits:
                  memory: 512Gi
                  nvidia.com/gpu: 4
            - name: metrics
              image: example.com/inference/metrics:1.0
`

const gpuJobItem = `- apiVersion: batch/v1
  kind: Job
  metadata:
    name: train-%[1]d
    namespace: ml
    labels:
      app.kubernetes.io/name: train-%[1]d
    annotations:
      specialize.krm/mnnvl: "true"
      internal.config.kubernetes.io/path: train-%[1]d.yaml
  spec:
    completions: 8
    parallelism: 8
    completionMode: Indexed
    template:
      spec:
        restartPolicy: Never
        containers:
        - name: trainer
          image: example.com/training/trainer:1.0
          args: [--model, /models/large, --checkpoints, /checkpoints/large, --tensor-parallel, "16"]
          resources:
            limits:
              memory: 512Gi
              nvidia.com/gpu: 4
        - name: metrics
          image: example.com/training/metrics:1.0
`

// benchMNNVL edits every item: nine in ten are sets to annotate, and the tenth is a Job that needs a ComputeDomain.
func benchMNNVL(b *bench) error {
	var list strings.Builder
	list.WriteString("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n")
	for i := range 10_000 {
		item := gpuSetItem
		if i%10 == 0 {
			item = gpuJobItem
		}
		fmt.Fprintf(&list, item, i)
	}
	return b.filterRow("mnnvl, 10,000 GPU workloads", list.String(), "mnnvl", "--", "enabled=true", "dialect=group")
}

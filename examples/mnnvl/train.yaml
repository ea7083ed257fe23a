apiVersion: batch/v1
kind: Job
metadata:
  name: train
  namespace: ml
  annotations:
    specialize.krm/mnnvl: "true"
spec:
  completions: 8
  parallelism: 8
  completionMode: Indexed
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: trainer
          image: example.com/trainer:1.0
          resources:
            claims:
              - name: gpus
        - name: metrics # no GPU, so no channel
          image: example.com/metrics:1.0
      resourceClaims:
        - name: gpus
          resourceClaimTemplateName: four-gpus
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: four-gpus
  namespace: ml
spec:
  spec:
    devices:
      requests:
        - name: gpus
          exactly:
            deviceClassName: gpu.nvidia.com
            count: 4

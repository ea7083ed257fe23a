apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: pretrain
  namespace: ml
  annotations:
    specialize.krm/mnnvl: auto
    specialize.krm/rails: auto
    specialize.krm/keep-within: spine
spec:
  replicatedJobs:
  - name: worker
    template:
      spec:
        parallelism: 4
        completions: 4
        backoffLimit: 0
        template:
          spec:
            restartPolicy: Never
            tolerations:
            - {key: nvidia.com/gpu, operator: Exists}
            containers:
            - name: trainer
              image: registry.example/ml/pretrain:1.0
              securityContext:
                capabilities:
                  add: [IPC_LOCK]
              resources:
                requests: {cpu: "32", memory: 256Gi}
                limits:
                  nvidia.com/gpu: 8 # kpt-set: ${gpus}

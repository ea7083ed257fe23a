apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: pretrain
  namespace: ml
  labels:
    kueue.x-k8s.io/queue-name: gpus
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
          metadata:
            annotations:
              k8s.v1.cni.cncf.io/networks: default/rail0,default/rail1,default/rail2,default/rail3,default/rail4,default/rail5,default/rail6,default/rail7
              specialize.krm/rails-added: default/rail0=nvidia.com/rail0,default/rail1=nvidia.com/rail1,default/rail2=nvidia.com/rail2,default/rail3=nvidia.com/rail3,default/rail4=nvidia.com/rail4,default/rail5=nvidia.com/rail5,default/rail6=nvidia.com/rail6,default/rail7=nvidia.com/rail7
              scheduling.k8s.io/group-name: pretrain-jobset
              specialize.krm/pod-placed: schedulerName,scheduling.k8s.io/group-name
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
                limits:
                  nvidia.com/gpu: 8 # kpt-set: ${gpus}
                  nvidia.com/rail0: "1"
                  nvidia.com/rail1: "1"
                  nvidia.com/rail2: "1"
                  nvidia.com/rail3: "1"
                  nvidia.com/rail4: "1"
                  nvidia.com/rail5: "1"
                  nvidia.com/rail6: "1"
                  nvidia.com/rail7: "1"
                requests:
                  nvidia.com/rail0: "1"
                  nvidia.com/rail1: "1"
                  nvidia.com/rail2: "1"
                  nvidia.com/rail3: "1"
                  nvidia.com/rail4: "1"
                  nvidia.com/rail5: "1"
                  nvidia.com/rail6: "1"
                  nvidia.com/rail7: "1"
            schedulerName: volcano

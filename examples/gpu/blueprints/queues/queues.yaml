apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: gpus
spec:
  namespaceSelector: {}
  resourceGroups:
  - coveredResources: [nvidia.com/gpu, cpu, memory]
    flavors:
    - name: default
      resources:
      - name: nvidia.com/gpu
        nominalQuota: 0 # kpt-set: ${quota}
      # Kueue admits no job that asks for a resource without a quota. These are meant to be no limit.
      - {name: cpu, nominalQuota: 10k}
      - {name: memory, nominalQuota: 100Ti}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: gpus
  namespace: ml
spec:
  clusterQueue: gpus

apiVersion: resource.nvidia.com/v1beta1
kind: ComputeDomain
metadata:
  name: pretrain
  namespace: ml
  annotations:
    specialize.krm/mnnvl-for: JobSet.jobset.x-k8s.io/pretrain
spec:
  numNodes: 0
  channel:
    resourceClaimTemplate:
      name: pretrain-channel

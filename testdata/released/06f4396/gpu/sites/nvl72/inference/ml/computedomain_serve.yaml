apiVersion: resource.nvidia.com/v1beta1
kind: ComputeDomain
metadata:
  name: serve
  namespace: ml
  annotations:
    specialize.krm/mnnvl-for: LeaderWorkerSet.leaderworkerset.x-k8s.io/serve
spec:
  numNodes: 0
  channel:
    resourceClaimTemplate:
      name: serve-channel

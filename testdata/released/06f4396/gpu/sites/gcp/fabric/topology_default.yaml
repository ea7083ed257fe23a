apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata:
  name: default
  labels:
    specialize.krm/topology-source: labels
spec:
  levels:
  - nodeLabel: cloud.google.com/gce-topology-block
  - nodeLabel: cloud.google.com/gce-topology-subblock
  - nodeLabel: nvidia.com/gpu.clique
  - nodeLabel: kubernetes.io/hostname

apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata:
  name: default
  labels:
    specialize.krm/topology-source: labels
spec:
  levels:
  - nodeLabel: topology.k8s.aws/network-node-layer-1
  - nodeLabel: topology.k8s.aws/network-node-layer-2
  - nodeLabel: topology.k8s.aws/network-node-layer-3
  - nodeLabel: kubernetes.io/hostname

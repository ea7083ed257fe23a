apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: nvlink-5f0c2a9e-7d41-4b6a-9c13-2e8b7a60d4f1.1
  labels:
    specialize.krm/topology-source: ibnetdiscover
  annotations:
    specialize.krm/origin: nvidia.com/gpu.clique=5f0c2a9e-7d41-4b6a-9c13-2e8b7a60d4f1.1
spec:
  tier: 1
  tierName: nvlink
  members:
  - {type: Node, selector: {exactMatch: {name: rack1-n1}}}
  - {type: Node, selector: {exactMatch: {name: rack1-n2}}}
  - {type: Node, selector: {exactMatch: {name: rack1-n3}}}
  - {type: Node, selector: {exactMatch: {name: rack1-n4}}}

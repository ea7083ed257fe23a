apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: nvlink-b83d61c7-0a52-4e9f-8b74-c61f39e2a508.1
  labels:
    specialize.krm/topology-source: ibnetdiscover
  annotations:
    specialize.krm/origin: nvidia.com/gpu.clique=b83d61c7-0a52-4e9f-8b74-c61f39e2a508.1
spec:
  tier: 1
  tierName: nvlink
  members:
  - {type: Node, selector: {exactMatch: {name: rack2-n1}}}
  - {type: Node, selector: {exactMatch: {name: rack2-n2}}}
  - {type: Node, selector: {exactMatch: {name: rack2-n3}}}
  - {type: Node, selector: {exactMatch: {name: rack2-n4}}}

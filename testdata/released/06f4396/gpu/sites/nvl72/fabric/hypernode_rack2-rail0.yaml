apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: rack2-rail0
  labels:
    specialize.krm/topology-source: ibnetdiscover
  annotations:
    specialize.krm/origin: rack2-rail0
spec:
  tier: 2
  tierName: leaf
  members:
  - {type: HyperNode, selector: {exactMatch: {name: nvlink-b83d61c7-0a52-4e9f-8b74-c61f39e2a508.1}}}

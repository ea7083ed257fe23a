apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: rack1-rail0
  labels:
    specialize.krm/topology-source: ibnetdiscover
  annotations:
    specialize.krm/origin: rack1-rail0
spec:
  tier: 2
  tierName: leaf
  members:
  - {type: HyperNode, selector: {exactMatch: {name: nvlink-5f0c2a9e-7d41-4b6a-9c13-2e8b7a60d4f1.1}}}

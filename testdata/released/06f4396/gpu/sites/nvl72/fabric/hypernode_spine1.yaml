apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: spine1
  labels:
    specialize.krm/topology-source: ibnetdiscover
  annotations:
    specialize.krm/origin: spine1
spec:
  tier: 3
  tierName: spine
  members:
  - {type: HyperNode, selector: {exactMatch: {name: rack1-rail0}}}
  - {type: HyperNode, selector: {exactMatch: {name: rack2-rail0}}}

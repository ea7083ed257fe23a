apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: spine1
  labels:
    specialize.krm/topology-source: slurm
  annotations:
    specialize.krm/origin: spine1
spec:
  tier: 2
  tierName: spine
  members:
  - {type: HyperNode, selector: {exactMatch: {name: unit1-rail0}}}
  - {type: HyperNode, selector: {exactMatch: {name: unit2-rail0}}}

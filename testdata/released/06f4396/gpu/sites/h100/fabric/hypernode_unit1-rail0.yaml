apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: unit1-rail0
  labels:
    specialize.krm/topology-source: slurm
  annotations:
    specialize.krm/origin: unit1-rail0
spec:
  tier: 1
  tierName: leaf
  members:
  - {type: Node, selector: {exactMatch: {name: h100-01}}}
  - {type: Node, selector: {exactMatch: {name: h100-02}}}
  - {type: Node, selector: {exactMatch: {name: h100-03}}}
  - {type: Node, selector: {exactMatch: {name: h100-04}}}
  - {type: Node, selector: {exactMatch: {name: h100-05}}}
  - {type: Node, selector: {exactMatch: {name: h100-06}}}
  - {type: Node, selector: {exactMatch: {name: h100-07}}}
  - {type: Node, selector: {exactMatch: {name: h100-08}}}
  - {type: Node, selector: {exactMatch: {name: h100-09}}}
  - {type: Node, selector: {exactMatch: {name: h100-10}}}
  - {type: Node, selector: {exactMatch: {name: h100-11}}}
  - {type: Node, selector: {exactMatch: {name: h100-12}}}
  - {type: Node, selector: {exactMatch: {name: h100-13}}}
  - {type: Node, selector: {exactMatch: {name: h100-14}}}
  - {type: Node, selector: {exactMatch: {name: h100-15}}}
  - {type: Node, selector: {exactMatch: {name: h100-16}}}

apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: unit2-rail0
  labels:
    specialize.krm/topology-source: slurm
  annotations:
    specialize.krm/origin: unit2-rail0
spec:
  tier: 1
  tierName: leaf
  members:
  - {type: Node, selector: {exactMatch: {name: h100-17}}}
  - {type: Node, selector: {exactMatch: {name: h100-18}}}
  - {type: Node, selector: {exactMatch: {name: h100-19}}}
  - {type: Node, selector: {exactMatch: {name: h100-20}}}
  - {type: Node, selector: {exactMatch: {name: h100-21}}}
  - {type: Node, selector: {exactMatch: {name: h100-22}}}
  - {type: Node, selector: {exactMatch: {name: h100-23}}}
  - {type: Node, selector: {exactMatch: {name: h100-24}}}
  - {type: Node, selector: {exactMatch: {name: h100-25}}}
  - {type: Node, selector: {exactMatch: {name: h100-26}}}
  - {type: Node, selector: {exactMatch: {name: h100-27}}}
  - {type: Node, selector: {exactMatch: {name: h100-28}}}
  - {type: Node, selector: {exactMatch: {name: h100-29}}}
  - {type: Node, selector: {exactMatch: {name: h100-30}}}
  - {type: Node, selector: {exactMatch: {name: h100-31}}}
  - {type: Node, selector: {exactMatch: {name: h100-32}}}

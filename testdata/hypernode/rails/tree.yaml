# The east hall.
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: rail-a
  labels:
    specialize.krm/topology-source: slurm
    team: ml
spec:
  tier: 1
  members:
  - {type: Node, selector: {exactMatch: {name: gpu-08}}} # slow fan
---
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: gone
  labels:
    specialize.krm/topology-source: slurm
spec:
  tier: 1
  members:
  - {type: Node, selector: {exactMatch: {name: gpu-01}}}

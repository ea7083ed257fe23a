apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: rack-a
spec:
  tier: 1
  members:
  - {type: Node, selector: {exactMatch: {name: gpu-10}}}
---
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: rack-b
spec:
  tier: 1
  members:
  - {type: Node, selector: {regexMatch: {pattern: gpu-1}}}
---
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: east
spec:
  tier: 2
  members:
  - {type: HyperNode, selector: {exactMatch: {name: rack-a}}}
  - {type: HyperNode, selector: {exactMatch: {name: rack-c}}}
---
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata:
  name: west
spec:
  tier: 2
  members:
  - {type: HyperNode, selector: {exactMatch: {name: rack-a}}}
  - {type: HyperNode, selector: {exactMatch: {name: west}}}

apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-0-1.ec2.internal
    labels:
      topology.k8s.aws/network-node-layer-1: nn-a1
      topology.k8s.aws/network-node-layer-2: nn-b1
      topology.k8s.aws/network-node-layer-3: nn-c1
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-0-2.ec2.internal
    labels:
      topology.k8s.aws/network-node-layer-1: nn-a1
      topology.k8s.aws/network-node-layer-2: nn-b1
      topology.k8s.aws/network-node-layer-3: nn-c1
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-0-3.ec2.internal
    labels:
      topology.k8s.aws/network-node-layer-1: nn-a1
      topology.k8s.aws/network-node-layer-2: nn-b1
      topology.k8s.aws/network-node-layer-3: nn-c2
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-0-4.ec2.internal
    labels:
      topology.k8s.aws/network-node-layer-1: nn-a1
      topology.k8s.aws/network-node-layer-2: nn-b2
      topology.k8s.aws/network-node-layer-3: nn-c3
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-0-9.ec2.internal

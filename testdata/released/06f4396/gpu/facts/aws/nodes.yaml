# kubectl get nodes -o yaml, shortened
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-1-11.ec2.internal
    labels:
      eks.amazonaws.com/nodegroup: p5
      kubernetes.io/hostname: ip-10-0-1-11.ec2.internal
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: p5.48xlarge
      topology.k8s.aws/network-node-layer-1: nn-1a7f
      topology.k8s.aws/network-node-layer-2: nn-2c40
      topology.k8s.aws/network-node-layer-3: nn-35d1
      topology.kubernetes.io/zone: us-east-1a
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "190", memory: 1950Gi, nvidia.com/gpu: "8", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-1-12.ec2.internal
    labels:
      eks.amazonaws.com/nodegroup: p5
      kubernetes.io/hostname: ip-10-0-1-12.ec2.internal
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: p5.48xlarge
      topology.k8s.aws/network-node-layer-1: nn-1a7f
      topology.k8s.aws/network-node-layer-2: nn-2c40
      topology.k8s.aws/network-node-layer-3: nn-35d1
      topology.kubernetes.io/zone: us-east-1a
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "190", memory: 1950Gi, nvidia.com/gpu: "8", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-1-13.ec2.internal
    labels:
      eks.amazonaws.com/nodegroup: p5
      kubernetes.io/hostname: ip-10-0-1-13.ec2.internal
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: p5.48xlarge
      topology.k8s.aws/network-node-layer-1: nn-1a7f
      topology.k8s.aws/network-node-layer-2: nn-2c40
      topology.k8s.aws/network-node-layer-3: nn-35d1
      topology.kubernetes.io/zone: us-east-1a
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "190", memory: 1950Gi, nvidia.com/gpu: "8", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-1-14.ec2.internal
    labels:
      eks.amazonaws.com/nodegroup: p5
      kubernetes.io/hostname: ip-10-0-1-14.ec2.internal
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: p5.48xlarge
      topology.k8s.aws/network-node-layer-1: nn-1a7f
      topology.k8s.aws/network-node-layer-2: nn-2c40
      topology.k8s.aws/network-node-layer-3: nn-3e92
      topology.kubernetes.io/zone: us-east-1a
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "190", memory: 1950Gi, nvidia.com/gpu: "8", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-1-15.ec2.internal
    labels:
      eks.amazonaws.com/nodegroup: p5
      kubernetes.io/hostname: ip-10-0-1-15.ec2.internal
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: p5.48xlarge
      topology.k8s.aws/network-node-layer-1: nn-1a7f
      topology.k8s.aws/network-node-layer-2: nn-2c40
      topology.k8s.aws/network-node-layer-3: nn-3e92
      topology.kubernetes.io/zone: us-east-1a
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "190", memory: 1950Gi, nvidia.com/gpu: "8", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: ip-10-0-1-16.ec2.internal
    labels:
      eks.amazonaws.com/nodegroup: p5
      kubernetes.io/hostname: ip-10-0-1-16.ec2.internal
      kubernetes.io/os: linux
      node.kubernetes.io/instance-type: p5.48xlarge
      topology.k8s.aws/network-node-layer-1: nn-1a7f
      topology.k8s.aws/network-node-layer-2: nn-2c40
      topology.k8s.aws/network-node-layer-3: nn-3e92
      topology.kubernetes.io/zone: us-east-1a
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "190", memory: 1950Gi, nvidia.com/gpu: "8", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}

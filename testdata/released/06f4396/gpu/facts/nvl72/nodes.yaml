# kubectl get nodes -o yaml, shortened
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: rack1-n1
    labels:
      kubernetes.io/hostname: rack1-n1
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: 5f0c2a9e-7d41-4b6a-9c13-2e8b7a60d4f1.1
  status:
    allocatable: {cpu: "140", memory: 900Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: rack1-n2
    labels:
      kubernetes.io/hostname: rack1-n2
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: 5f0c2a9e-7d41-4b6a-9c13-2e8b7a60d4f1.1
  status:
    allocatable: {cpu: "140", memory: 900Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: rack1-n3
    labels:
      kubernetes.io/hostname: rack1-n3
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: 5f0c2a9e-7d41-4b6a-9c13-2e8b7a60d4f1.1
  status:
    allocatable: {cpu: "140", memory: 900Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: rack1-n4
    labels:
      kubernetes.io/hostname: rack1-n4
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: 5f0c2a9e-7d41-4b6a-9c13-2e8b7a60d4f1.1
  status:
    allocatable: {cpu: "140", memory: 900Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: rack2-n1
    labels:
      kubernetes.io/hostname: rack2-n1
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: b83d61c7-0a52-4e9f-8b74-c61f39e2a508.1
  status:
    allocatable: {cpu: "140", memory: 900Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: rack2-n2
    labels:
      kubernetes.io/hostname: rack2-n2
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: b83d61c7-0a52-4e9f-8b74-c61f39e2a508.1
  status:
    allocatable: {cpu: "140", memory: 900Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: rack2-n3
    labels:
      kubernetes.io/hostname: rack2-n3
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: b83d61c7-0a52-4e9f-8b74-c61f39e2a508.1
  status:
    allocatable: {cpu: "140", memory: 900Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: rack2-n4
    labels:
      kubernetes.io/hostname: rack2-n4
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: b83d61c7-0a52-4e9f-8b74-c61f39e2a508.1
  status:
    allocatable: {cpu: "140", memory: 900Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}

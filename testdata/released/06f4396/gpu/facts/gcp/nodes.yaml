# kubectl get nodes -o yaml, shortened
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-a4x-1
    labels:
      cloud.google.com/gce-topology-block: b-91c2
      cloud.google.com/gce-topology-subblock: s-04ae
      cloud.google.com/gke-nodepool: a4x
      kubernetes.io/hostname: gke-a4x-1
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: 2d94e7b1-63f8-4a05-b1d2-8f50c3a97e64.1
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "138", memory: 870Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-a4x-2
    labels:
      cloud.google.com/gce-topology-block: b-91c2
      cloud.google.com/gce-topology-subblock: s-04ae
      cloud.google.com/gke-nodepool: a4x
      kubernetes.io/hostname: gke-a4x-2
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: 2d94e7b1-63f8-4a05-b1d2-8f50c3a97e64.1
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "138", memory: 870Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-a4x-3
    labels:
      cloud.google.com/gce-topology-block: b-91c2
      cloud.google.com/gce-topology-subblock: s-04ae
      cloud.google.com/gke-nodepool: a4x
      kubernetes.io/hostname: gke-a4x-3
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: 2d94e7b1-63f8-4a05-b1d2-8f50c3a97e64.1
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "138", memory: 870Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-a4x-4
    labels:
      cloud.google.com/gce-topology-block: b-91c2
      cloud.google.com/gce-topology-subblock: s-7b35
      cloud.google.com/gke-nodepool: a4x
      kubernetes.io/hostname: gke-a4x-4
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: e61a08f5-94cb-47d3-a2e9-1b7d45f0c832.1
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "138", memory: 870Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-a4x-5
    labels:
      cloud.google.com/gce-topology-block: b-91c2
      cloud.google.com/gce-topology-subblock: s-7b35
      cloud.google.com/gke-nodepool: a4x
      kubernetes.io/hostname: gke-a4x-5
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: e61a08f5-94cb-47d3-a2e9-1b7d45f0c832.1
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "138", memory: 870Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: gke-a4x-6
    labels:
      cloud.google.com/gce-topology-block: b-91c2
      cloud.google.com/gce-topology-subblock: s-7b35
      cloud.google.com/gke-nodepool: a4x
      kubernetes.io/hostname: gke-a4x-6
      kubernetes.io/os: linux
      nvidia.com/gpu.clique: e61a08f5-94cb-47d3-a2e9-1b7d45f0c832.1
  spec:
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    allocatable: {cpu: "138", memory: 870Gi, nvidia.com/gpu: "4", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}

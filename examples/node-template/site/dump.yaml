# What `kubectl get nodes,pods -A -o yaml` gives, cut down to the fields that matter here.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: edge-general-7c9fd-4xk2p
    annotations:
      cluster.x-k8s.io/owner-name: edge-general-7c9fd
    labels:
      kubernetes.io/hostname: edge-general-7c9fd-4xk2p
      kubernetes.io/os: linux
  spec:
    podCIDR: 10.244.1.0/24
    taints:
    - {key: DeletionCandidateOfClusterAutoscaler, value: "1735689600", effect: PreferNoSchedule}
  status:
    addresses:
    - {type: InternalIP, address: 192.0.2.11}
    capacity: {cpu: "4", memory: 16Gi, pods: "110"}
    allocatable: {cpu: 3920m, memory: 15Gi, pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Node
  metadata:
    name: edge-gpu-5b8d6-q7w9z
    annotations:
      cluster.x-k8s.io/owner-name: edge-gpu-5b8d6
    labels:
      kubernetes.io/hostname: edge-gpu-5b8d6-q7w9z
      kubernetes.io/os: linux
      nvidia.com/gpu.product: L4
  spec:
    podCIDR: 10.244.2.0/24
    taints:
    - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
  status:
    addresses:
    - {type: InternalIP, address: 192.0.2.21}
    capacity: {cpu: "16", memory: 64Gi, nvidia.com/gpu: "2", pods: "110"}
    allocatable: {cpu: 15890m, memory: 60Gi, nvidia.com/gpu: "2", pods: "110"}
    conditions:
    - {type: Ready, status: "True"}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-m2v8t
    generateName: log-agent-
    namespace: kube-system
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: log-agent, controller: true}
  spec:
    nodeName: edge-general-7c9fd-4xk2p
    containers:
    - name: agent
      image: example.com/log-agent:3
      resources:
        requests: {cpu: 200m, memory: 512Mi}
  status:
    phase: Running
    hostIP: 192.0.2.11

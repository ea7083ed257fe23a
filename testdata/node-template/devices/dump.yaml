apiVersion: v1
kind: Node
metadata:
  name: gpu-4k2p
  labels: {karpenter.sh/nodepool: gpu, kubernetes.io/hostname: gpu-4k2p}
spec:
  providerID: aws:///eu-west-1a/i-0abc123def
  taints:
  - {key: node.kubernetes.io/memory-pressure, effect: NoSchedule}
  - {key: dedicated, value: ml, effect: NoSchedule}
status:
  allocatable: {cpu: "8", memory: 30Gi, pods: "58"}
  conditions:
  - {type: Ready, status: "True", lastHeartbeatTime: "2025-01-01T00:00:00Z"}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: gpu-4k2p-gpu.example.com-rf2f7, generateName: gpu-4k2p-gpu.example.com-}
spec:
  driver: gpu.example.com
  nodeName: gpu-4k2p
  pool: {name: gpu-4k2p, generation: 1, resourceSliceCount: 1}
  devices:
  - name: gpu-0
    attributes:
      uuid: {string: GPU-0a1b2c3d}
---
apiVersion: v1
kind: Pod
metadata:
  name: monitor-x8z4q
  generateName: monitor-
  namespace: ml
  ownerReferences:
  - {apiVersion: apps/v1, kind: DaemonSet, name: monitor, controller: true}
spec:
  nodeName: gpu-4k2p
  resourceClaims:
  - {name: gpu, resourceClaimTemplateName: one-gpu}
  containers:
  - name: monitor
    image: example.com/monitor:1
    resources:
      requests: {cpu: 250m, memory: 1Gi}
status:
  resourceClaimStatuses:
  - {name: gpu, resourceClaimName: monitor-x8z4q-gpu-7hn2c}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: monitor-x8z4q-gpu-7hn2c
  generateName: monitor-x8z4q-gpu-
  namespace: ml
  ownerReferences:
  - {apiVersion: v1, kind: Pod, name: monitor-x8z4q, controller: true}
spec:
  devices:
    requests:
    - name: gpu
      exactly: {deviceClassName: gpu.example.com}
status:
  allocation:
    devices:
      results:
      - {request: gpu, driver: gpu.example.com, pool: gpu-4k2p, device: gpu-0}
    nodeSelector:
      nodeSelectorTerms:
      - matchFields:
        - {key: metadata.name, operator: In, values: [gpu-4k2p]}

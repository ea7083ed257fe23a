apiVersion: v1
kind: Node
metadata:
  name: edge-upf-6d5f4-b2n7k
  annotations: {cluster.x-k8s.io/owner-name: edge-upf-6d5f4}
  labels: {kubernetes.io/arch: arm64, kubernetes.io/hostname: edge-upf-6d5f4-b2n7k}
status:
  allocatable: {cpu: "30", memory: 100Gi, pods: 1k, hugepages-1Gi: 16Gi, intel.com/sriov: "8"}
  conditions:
  - {type: Ready, status: "True"}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: edge-upf
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/cpu: "16" # from the data sheet
    capacity.cluster-autoscaler.kubernetes.io/taints: old:NoSchedule
spec:
  clusterName: edge

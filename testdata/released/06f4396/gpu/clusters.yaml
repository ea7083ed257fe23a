# GB200 NVL72 racks on InfiniBand.
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: nvl72
  labels: {gpu: gb200, scheduler: volcano}
spec:
  clusterName: nvl72
---
# H100 servers on RoCE.
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: h100
  labels: {gpu: h100, scheduler: volcano}
spec:
  clusterName: h100
---
# H100 instances on EKS.
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: aws
  labels: {gpu: h100, scheduler: kueue, cloud: aws}
spec:
  clusterName: aws
---
# GB200 instances on GKE.
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: gcp
  labels: {gpu: gb200, scheduler: kueue, cloud: gcp}
spec:
  clusterName: gcp

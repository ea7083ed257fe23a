apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: h100
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  clusterName: h100

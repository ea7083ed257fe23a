apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: nvl72
  annotations:
    mnnvl.specialize.krm/enabled: "true"
    mnnvl.specialize.krm/dialect: group
spec:
  clusterName: nvl72

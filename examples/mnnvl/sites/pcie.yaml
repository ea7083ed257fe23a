apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: pcie
  annotations:
    mnnvl.specialize.krm/enabled: "false"
    mnnvl.specialize.krm/dialect: group
spec:
  clusterName: pcie

apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge01
  labels:
    tier: edge
    region: west
spec:
  clusterName: edge01
  cnis: [macvlan, ipvlan]
  masterInterface: eth1

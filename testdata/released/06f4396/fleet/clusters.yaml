apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: regional
  labels:
    tier: core
    region: west
spec:
  clusterName: regional
  cnis: [macvlan, ipvlan]
  masterInterface: bond0
---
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
---
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge02
  labels:
    tier: edge
    region: west
spec:
  clusterName: edge02
  cnis: [macvlan, ipvlan]
  masterInterface: eth1
---
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge03
  labels:
    tier: edge
    region: west
spec:
  clusterName: edge03
  cnis: [macvlan, ipvlan]
  masterInterface: eth1

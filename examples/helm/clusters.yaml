apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: core-east
  labels: {tier: core, region: east}
spec: {clusterName: core-east, cnis: [macvlan], masterInterface: eth1}
---
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: core-west
  labels: {tier: core, region: west}
spec: {clusterName: core-west, cnis: [macvlan], masterInterface: eth1}
---
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge01
  labels: {tier: edge, region: west}
spec: {clusterName: edge01, cnis: [macvlan], masterInterface: eth1}
---
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge02
  labels: {tier: edge, region: west}
spec: {clusterName: edge02, cnis: [macvlan], masterInterface: eth1}
---
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge03
  labels: {tier: edge, region: east}
spec: {clusterName: edge03, cnis: [macvlan], masterInterface: eth1}

apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: c
spec: {clusterName: c, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: upf-c
  namespace: nf
spec:
  interfaces:
  - {name: n4, ipv4: {address: 10.1.0.9/24}, vlanID: 2}
  - {name: n6, vlanID: 3}
  networkInstances:
  - {name: core, interfaces: [n4]}
  - {name: web, interfaces: [n6]}

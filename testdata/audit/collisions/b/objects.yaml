apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: b
spec: {clusterName: b, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: upf-b
  namespace: nf
spec:
  interfaces:
  - {name: n4, ipv4: {address: 10.1.0.2/24}, vlanID: 2}
  - {name: n6, vlanID: 2}
  networkInstances:
  - {name: core, interfaces: [n4]}
  - {name: web, interfaces: [n6]}

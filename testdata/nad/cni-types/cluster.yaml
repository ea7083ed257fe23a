apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: lab
spec: {clusterName: lab, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}

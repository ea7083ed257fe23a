apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge
spec: {clusterName: edge, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: upf-edge
  namespace: nf
spec:
  provider: upf.example.org

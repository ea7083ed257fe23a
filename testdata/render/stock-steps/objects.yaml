apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: lab
spec: {clusterName: lab, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: upf-lab
  namespace: nf
spec:
  provider: upf.example.org
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings

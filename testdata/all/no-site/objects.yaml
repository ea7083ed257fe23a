apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: example
spec: {clusterName: example, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: upf-lab
  namespace: nf
spec:
  provider: upf.example.org
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n4
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}, cniType: macvlan, attachmentType: vlan}

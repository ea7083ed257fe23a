apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: lab
spec: {clusterName: lab, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: smf-lab
  namespace: nf
spec:
  provider: smf.example.org
---
apiVersion: req.nephio.org/v1alpha1
kind: Dependency
metadata:
  name: upf
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.smf-lab
    specializer.nephio.org/namespace: nf
spec: {packageName: upf, injectors: [{apiVersion: workload.nephio.org/v1alpha1, kind: NFDeployment}]}

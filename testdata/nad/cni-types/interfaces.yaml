apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: ipvlan
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}, cniType: ipvlan, attachmentType: vlan}
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: vlan
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}, cniType: vlan, attachmentType: vlan}
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: bridge
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}, cniType: bridge, attachmentType: vlan}

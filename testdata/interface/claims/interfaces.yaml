apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n4
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}, cniType: macvlan, attachmentType: vlan, ipFamilyPolicy: dual-stack}
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: lo
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}}
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: sbi
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: default}}
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: odd
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}, cniType: ovs}

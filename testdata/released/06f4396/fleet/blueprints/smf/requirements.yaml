apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n4
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.smf-example
    specializer.nephio.org/namespace: control-plane
spec:
  networkInstance: {name: control}
  cniType: macvlan
  attachmentType: vlan
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: sbi
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.smf-example
spec:
  networkInstance: {name: default}
---
apiVersion: req.nephio.org/v1alpha1
kind: Dependency
metadata:
  name: upf
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.smf-example
    specializer.nephio.org/namespace: control-plane
spec:
  packageName: upf
  injectors:
  - {apiVersion: workload.nephio.org/v1alpha1, kind: NFDeployment}
---
apiVersion: req.nephio.org/v1alpha1
kind: Capacity
metadata:
  name: sessions
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.smf-example
spec:
  maxSessions: 500

apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n2
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.amf-example
    specializer.nephio.org/namespace: control-plane
    nephio.org/network-name: n2
spec:
  networkInstance: {name: ran}
  cniType: macvlan
  attachmentType: vlan
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: sbi
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.amf-example
spec:
  networkInstance: {name: default}
---
apiVersion: req.nephio.org/v1alpha1
kind: Capacity
metadata:
  name: subscribers
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.amf-example
spec:
  maxSubscribers: 200

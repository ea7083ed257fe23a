apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n3
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-example
    specializer.nephio.org/namespace: user-plane
    nephio.org/network-name: n3
spec:
  networkInstance: {name: ran}
  cniType: macvlan
  attachmentType: vlan
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n4
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-example
    specializer.nephio.org/namespace: user-plane
spec:
  networkInstance: {name: control}
  cniType: macvlan
  attachmentType: vlan
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n6
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-example
    specializer.nephio.org/namespace: user-plane
spec:
  networkInstance: {name: internet}
  cniType: macvlan
  attachmentType: vlan
---
apiVersion: req.nephio.org/v1alpha1
kind: DataNetwork
metadata:
  name: internet
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-example
spec:
  networkInstance: {name: internet}
  pools:
  - {name: subscribers, prefixLength: 20}
---
apiVersion: req.nephio.org/v1alpha1
kind: Capacity
metadata:
  name: dataplane
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-example
spec:
  maxDownlinkThroughput: 5G
  maxUplinkThroughput: 2G

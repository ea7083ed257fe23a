apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n3
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-edge01
    specializer.nephio.org/namespace: user-plane
    nephio.org/network-name: n3
spec:
  networkInstance: {name: ran}
  cniType: macvlan
  attachmentType: vlan
status:
  ipClaimStatus:
  - prefix: 10.3.0.2/24
    gateway: 10.3.0.1
  vlanClaimStatus:
    vlanID: 3
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n4
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-edge01
    specializer.nephio.org/namespace: user-plane
spec:
  networkInstance: {name: control}
  cniType: macvlan
  attachmentType: vlan
status:
  ipClaimStatus:
  - prefix: 10.4.0.2/24
    gateway: 10.4.0.1
  vlanClaimStatus:
    vlanID: 2
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n6
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-edge01
    specializer.nephio.org/namespace: user-plane
spec:
  networkInstance: {name: internet}
  cniType: macvlan
  attachmentType: vlan
status:
  ipClaimStatus:
  - prefix: 10.6.0.2/24
    gateway: 10.6.0.1
  vlanClaimStatus:
    vlanID: 600
---
apiVersion: req.nephio.org/v1alpha1
kind: DataNetwork
metadata:
  name: internet
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-edge01
spec:
  networkInstance: {name: internet}
  pools:
  - {name: subscribers, prefixLength: 20}
status:
  pools:
  - name: subscribers
    ipClaim:
      prefix: 100.64.0.0/20
---
apiVersion: req.nephio.org/v1alpha1
kind: Capacity
metadata:
  name: dataplane
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-edge01
spec:
  maxDownlinkThroughput: 5G
  maxUplinkThroughput: 2G

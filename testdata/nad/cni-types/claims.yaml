apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: ipvlan
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.ipvlan
spec: {networkInstance: {name: core}}
status: {prefix: 10.1.0.2/24, gateway: 10.1.0.1}
---
apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: vlan
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.vlan
spec: {networkInstance: {name: core}}
status: {prefix: 10.1.0.3/24, gateway: 10.1.0.1}
---
apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: bridge
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.bridge
spec: {networkInstance: {name: core}}
status: {prefix: 10.1.0.4/24, gateway: 10.1.0.1}
---
apiVersion: vlan.resource.nephio.org/v1alpha1
kind: VLANClaim
metadata:
  name: ipvlan
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.ipvlan
spec: {}
status: {vlanID: 7}
---
apiVersion: vlan.resource.nephio.org/v1alpha1
kind: VLANClaim
metadata:
  name: vlan
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.vlan
spec: {}
status: {vlanID: 8}
---
apiVersion: vlan.resource.nephio.org/v1alpha1
kind: VLANClaim
metadata:
  name: bridge
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.bridge
spec: {}
status: {vlanID: 9}

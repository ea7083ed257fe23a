apiVersion: vlan.resource.nephio.org/v1alpha1
kind: VLANClaim
metadata:
  name: any
spec: {}
---
apiVersion: vlan.resource.nephio.org/v1alpha1
kind: VLANClaim
metadata:
  name: fixed
spec: {vlanID: 2}
---
apiVersion: vlan.resource.nephio.org/v1alpha1
kind: VLANClaim
metadata:
  name: run
spec: {range: "100:103"}
---
apiVersion: vlan.resource.nephio.org/v1alpha1
kind: VLANClaim
metadata:
  name: size
spec: {range: "3"}

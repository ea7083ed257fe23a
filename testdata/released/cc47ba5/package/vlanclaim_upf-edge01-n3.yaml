apiVersion: vlan.resource.nephio.org/v1alpha1
kind: VLANClaim
metadata:
  name: upf-edge01-n3
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/for: workload.nephio.org/v1alpha1.NFDeployment.upf-edge01
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n3
    specializer.nephio.org/vlanClaimName: ran-edge01-bd
spec:
  vlanIndex:
    name: edge01
status:
  vlanID: 3

apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: upf-edge01-n6-ipv4
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/for: workload.nephio.org/v1alpha1.NFDeployment.upf-edge01
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n6
spec:
  kind: network
  selector:
    matchLabels:
      nephio.org/address-family: ipv4
      nephio.org/cluster-name: edge01
  networkInstance:
    name: internet
status:
  prefix: 10.6.0.2/24
  gateway: 10.6.0.1

apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: upf-edge01-n3-ipv4
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/for: workload.nephio.org/v1alpha1.NFDeployment.upf-edge01
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n3
spec:
  kind: network
  selector:
    matchLabels:
      nephio.org/address-family: ipv4
      nephio.org/cluster-name: edge01
      nephio.org/network-name: n3
  networkInstance:
    name: ran
status:
  prefix: 10.3.0.2/24
  gateway: 10.3.0.1

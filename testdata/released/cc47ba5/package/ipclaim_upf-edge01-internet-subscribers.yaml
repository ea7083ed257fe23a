apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: upf-edge01-internet-subscribers
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/for: workload.nephio.org/v1alpha1.NFDeployment.upf-edge01
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.DataNetwork.internet
spec:
  kind: pool
  selector:
    matchLabels:
      nephio.org/address-family: ipv4
      nephio.org/cluster-name: edge01
  createPrefix: true
  networkInstance:
    name: internet
  prefixLength: 20
status:
  prefix: 100.64.0.0/20

apiVersion: req.nephio.org/v1alpha1
kind: DataNetwork
metadata:
  name: web
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}, pools: [{name: a, prefixLength: 24}, {name: b, prefixLength: 64, ipFamily: ipv6}]}

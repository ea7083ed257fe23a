apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n4
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}, cniType: ipvlan}
status:
  ipClaimStatus: [{prefix: 10.1.0.2/24, gateway: 10.1.0.1}]

apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: upf-example
  namespace: user-plane
spec:
  provider: upf.free5gc.io

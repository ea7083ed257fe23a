apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: smf-example
  namespace: control-plane
spec:
  provider: smf.free5gc.io

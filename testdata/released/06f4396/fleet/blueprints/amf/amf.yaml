apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: amf-example
  namespace: control-plane
spec:
  provider: amf.free5gc.io

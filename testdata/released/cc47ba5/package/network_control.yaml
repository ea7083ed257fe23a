apiVersion: infra.nephio.org/v1alpha1
kind: Network
metadata:
  name: control
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  topology: transport
  routingTables:
  - name: control
    prefixes:
    - prefix: 10.4.0.0/16

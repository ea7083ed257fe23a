apiVersion: infra.nephio.org/v1alpha1
kind: Network
metadata:
  name: internet
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/vlan: "600" # the same id at every site
spec:
  topology: transport
  routingTables:
  - name: internet
    prefixes:
    - prefix: 10.6.0.0/16
    - prefix: 100.64.0.0/10
      labels:
        nephio.org/prefix-kind: pool

# Each cluster gets a /24 of every network that it joins, and a /16 of the pool space.
apiVersion: infra.nephio.org/v1alpha1
kind: Network
metadata:
  name: ran
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  topology: transport
  routingTables:
  - name: ran
    prefixes:
    - prefix: 10.2.0.0/16
      labels:
        nephio.org/network-name: n2
    - prefix: 10.3.0.0/16
      labels:
        nephio.org/network-name: n3
---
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
---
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

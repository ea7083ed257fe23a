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

# Each rail of each cluster gets a block of this space.
apiVersion: infra.nephio.org/v1alpha1
kind: Network
metadata:
  name: rdma
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  topology: fabric
  routingTables:
  - name: rdma
    prefixes:
    - prefix: 10.128.0.0/9
      labels:
        nephio.org/prefix-kind: pool

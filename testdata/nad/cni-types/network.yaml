apiVersion: infra.nephio.org/v1alpha1
kind: Network
metadata:
  name: core
spec:
  routingTables:
  - name: core
    prefixes:
    - prefix: 10.1.0.0/16
    - prefix: 2001:db8::/32
    - {prefix: 100.64.0.0/10, labels: {nephio.org/prefix-kind: pool}}
    - {prefix: 192.0.2.0/24, labels: {nephio.org/prefix-kind: loopback}}

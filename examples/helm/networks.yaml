# Each site gets a /24 of every network that it joins, and a VLAN for it.
apiVersion: infra.nephio.org/v1alpha1
kind: Network
metadata:
  name: transport
spec:
  routingTables:
  - name: ran
    prefixes:
    - prefix: 10.3.0.0/16
  - name: control
    prefixes:
    - prefix: 10.4.0.0/16
  - name: internet
    prefixes:
    - prefix: 10.6.0.0/16
    - prefix: 100.64.0.0/10 # for subscribers
      labels: {nephio.org/prefix-kind: pool}
  - name: oam
    prefixes:
    - prefix: 10.9.0.0/16

apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: upf-lab
  namespace: nf
spec:
  provider: upf.example.org
  interfaces:
  - name: gone # its Interface was removed
    ipv4: {address: 10.1.0.9/24}
  - name: oam # typed by the author
    ipv4: {address: 198.51.100.2/24}
  networkInstances:
  - name: core
    interfaces: [gone]
    bgp: {autonomousSystem: 65001}

apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: address
spec: {networkInstance: {name: core}}
---
apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: address6
spec: {networkInstance: {name: core}, addressFamily: ipv6}
---
apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: static
spec: {networkInstance: {name: core}, prefix: 10.1.7.9/24}
---
apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: loopback
spec: {networkInstance: {name: core}, kind: loopback}
---
apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: pool
spec: {networkInstance: {name: core}, kind: pool, createPrefix: true, prefixLength: 22}
---
apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: region
spec: {networkInstance: {name: core}, kind: aggregate, prefix: 10.1.128.0/17, labels: {zone: east}}
---
apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata:
  name: zoned
spec: {networkInstance: {name: core}, selector: {matchExpressions: [{key: zone, operator: In, values: [east]}]}}

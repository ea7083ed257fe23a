apiVersion: v1
kind: ConfigMap
metadata: {name: site}
data: {name: edge-01, size: "3"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: upf-example
  labels:
    tier: edge
    size: small
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: main
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: other.app

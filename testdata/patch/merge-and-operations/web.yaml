apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1 # one is enough
  template:
    spec:
      containers:
      - name: app
        image: app:1
---
apiVersion: v1
kind: Service
metadata:
  name: debug

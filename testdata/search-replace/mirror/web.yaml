apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1 # kpt-set: ${replicas}

  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
        version: v1 # kpt-set: ${version}
    spec:
      initContainers:
      - name: migrate
        image: registry.example.com:5000/web@sha256:0123
      containers:
      - name: web
        image: registry.example.com:5000/web:v1 # kpt-set: ${image}:${version}
        args: [--quiet] # kpt-set: ${args}
      - name: proxy
        image: registry.example.com:5000/web-proxy:v1

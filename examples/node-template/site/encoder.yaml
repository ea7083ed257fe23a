apiVersion: apps/v1
kind: Deployment
metadata:
  name: encoder
spec:
  selector:
    matchLabels: {app: encoder}
  template:
    metadata:
      labels: {app: encoder}
    spec:
      containers:
      - name: encoder
        image: example.com/encoder:1
        resources:
          requests: {cpu: 3800m, memory: 4Gi}

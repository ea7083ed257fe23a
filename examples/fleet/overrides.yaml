# The west pulls images from its own mirror.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: west
spec:
  clusterSelector:
    matchLabels: {region: west}
  packages: [log-agent]
  values:
    registry: mirror.west.example
---
# One site logs more than the others.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: regional
spec:
  clusters: [regional]
  packages: [log-agent]
  values:
    logLevel: debug

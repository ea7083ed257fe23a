apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: default
  labels:
    specialize.krm/topology-source: labels
spec:
  nodeLabels:
    kubernetes.io/os: linux
  topologyName: default

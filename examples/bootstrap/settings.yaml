apiVersion: specialize.krm/v1alpha1
kind: Bootstrap
metadata:
  name: flux
  annotations:
    specialize.krm/default: "true"
spec:
  gitURL: https://git.example.org/net/fleet.git
  gitops: flux
  standalone: true

apiVersion: specialize.krm/v1alpha1
kind: Bootstrap
metadata:
  name: flux
spec:
  gitURL: https://git.example.org/net/fleet.git
  gitops: flux
  standalone: true

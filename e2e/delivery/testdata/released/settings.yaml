apiVersion: specialize.krm/v1alpha1
kind: Bootstrap
metadata:
  name: settings
  annotations: {specialize.krm/default: "true"}
spec:
  gitURL: https://git.example.org/fleet.git
  gitops: flux
  public: true

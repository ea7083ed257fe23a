apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata:
  name: site-plan
  annotations:
    config.kubernetes.io/local-config: "true"
    kpt.dev/config-injection: required
spec:
  cluster: example

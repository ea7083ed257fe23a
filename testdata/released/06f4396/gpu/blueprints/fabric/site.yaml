# The site's WorkloadCluster is injected here.
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: site
  annotations:
    config.kubernetes.io/local-config: "true"
    kpt.dev/config-injection: required
spec:
  clusterName: example

# The site's WorkloadCluster is injected here.
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: site
  annotations:
    config.kubernetes.io/local-config: "true"
    kpt.dev/config-injection: required
    kpt.dev/injected-resource: edge01
spec:
  clusterName: edge01
  cnis: [macvlan, ipvlan]
  masterInterface: eth1

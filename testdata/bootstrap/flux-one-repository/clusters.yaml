apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata: {name: edge-01}
spec: {clusterName: edge-01}

apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata: {name: edge01, labels: {tier: edge}}
spec: {clusterName: edge01}

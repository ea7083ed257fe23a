apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge
  labels: {tier: edge}
spec: {clusterName: edge, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata: {name: edge-upf}
spec:
  upstream: {repo: catalog, package: upf, workspaceName: v2}
  downstream: {repo: edge, package: upf}
  injectors: [{name: absent}, {name: edge}]
  packageContext:
    data: {owner: team-a}
  pipeline:
    mutators:
    - {name: namespace, exec: specialize set-namespace}

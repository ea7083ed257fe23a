apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: hub
  labels: {tier: hub}
  annotations: {kube-version.specialize.krm/target: "1.30"}
spec: {clusterName: hub, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge
  labels: {tier: edge}
spec: {clusterName: edge, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: topology.nephio.org/v1alpha1
kind: NFClass
metadata: {name: smf}
spec:
  packageRef: {repository: catalog, packageName: smf, revision: v2}
---
apiVersion: topology.nephio.org/v1alpha1
kind: NFClass
metadata: {name: upf}
spec:
  packageRef: {repository: catalog, packageName: upf, revision: v2}
---
apiVersion: topology.nephio.org/v1alpha1
kind: NFTopology
metadata: {name: core}
spec:
  nfInstances:
  - name: smf
    clusterSelector: {matchLabels: {tier: hub}}
    nfTemplate:
      nfType: smf
      className: smf
      nfInterfaces: [{name: n4, networkInstanceName: core}]
  - name: upf
    clusterSelector: {matchLabels: {tier: edge}}
    nfTemplate:
      nfType: upf
      className: upf
      nfInterfaces: [{name: n4, networkInstanceName: core}]
      capacity: {maxSessions: 20}

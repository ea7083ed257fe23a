apiVersion: topology.nephio.org/v1alpha1
kind: NFTopology
metadata:
  name: core
spec:
  nfInstances:
  - name: amf
    clusterSelector: {matchLabels: {tier: core}}
    nfTemplate: {nfType: amf, className: amf}
  - name: smf
    clusterSelector: {matchLabels: {tier: core}}
    nfTemplate: {nfType: smf, className: smf}
  - name: free5gc-upf
    clusterSelector: {matchLabels: {tier: edge}}
    nfTemplate:
      nfType: upf
      className: upf
      # Porch writes a number this large into the SMF's slice as 2.1e+07.
      capacity: {maxDownlinkThroughput: 10G, maxSessions: 21000000}
---
apiVersion: topology.nephio.org/v1alpha1
kind: NFClass
metadata:
  name: amf
spec:
  packageRef: {repository: catalog, packageName: amf, revision: v1}
---
apiVersion: topology.nephio.org/v1alpha1
kind: NFClass
metadata:
  name: smf
spec:
  packageRef: {repository: catalog, packageName: smf, revision: v1}
---
apiVersion: topology.nephio.org/v1alpha1
kind: NFClass
metadata:
  name: upf
spec:
  packageRef: {repository: catalog, packageName: upf, revision: v1}

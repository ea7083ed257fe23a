apiVersion: topology.nephio.org/v1alpha1
kind: NFTopology
metadata:
  name: core
spec:
  nfInstances:
  - name: amf
    clusterSelector:
      matchLabels: {tier: core}
    nfTemplate:
      nfType: amf
      className: amf
  - name: smf
    clusterSelector:
      matchLabels: {tier: core}
    nfTemplate:
      nfType: smf
      className: smf
  - name: upf
    clusterSelector:
      matchLabels: {tier: edge}
    nfTemplate:
      nfType: upf
      className: upf
      capacity:
        maxDownlinkThroughput: 10G
---
apiVersion: topology.nephio.org/v1alpha1
kind: NFClass
metadata:
  name: amf
spec:
  vendor: free5gc
  version: "3.4"
  packageRef: {repository: blueprints, packageName: amf, revision: v1}
---
apiVersion: topology.nephio.org/v1alpha1
kind: NFClass
metadata:
  name: smf
spec:
  vendor: free5gc
  version: "3.4"
  packageRef: {repository: blueprints, packageName: smf, revision: v1}
---
apiVersion: topology.nephio.org/v1alpha1
kind: NFClass
metadata:
  name: upf
spec:
  vendor: free5gc
  version: "3.4"
  packageRef: {repository: blueprints, packageName: upf, revision: v1}

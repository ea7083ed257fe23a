apiVersion: topology.nephio.org/v1alpha1
kind: NFTopoTracker
metadata:
  name: core
spec:
  nfInstances:
  - {id: upf--edge01, clusterName: edge01, nfType: upf}
  - {id: upf--edge02, clusterName: edge02, nfType: upf}
  - {id: upf--edge03, clusterName: edge03, nfType: upf}

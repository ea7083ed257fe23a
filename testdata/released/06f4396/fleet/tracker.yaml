apiVersion: topology.nephio.org/v1alpha1
kind: NFTopoTracker
metadata:
  name: core
  annotations:
    specialize.krm/topology: core
spec:
  nfInstances:
  - id: amf--regional
    clusterName: regional
    nfType: amf
    nfVendor: free5gc
    nfVersion: "3.4"
    connectivities:
    - neighborName: smf--regional
  - id: smf--regional
    clusterName: regional
    nfType: smf
    nfVendor: free5gc
    nfVersion: "3.4"
    connectivities:
    - neighborName: amf--regional
    - neighborName: upf--edge01
    - neighborName: upf--edge02
    - neighborName: upf--edge03
  - id: upf--edge01
    clusterName: edge01
    nfType: upf
    nfVendor: free5gc
    nfVersion: "3.4"
    connectivities:
    - neighborName: smf--regional
  - id: upf--edge02
    clusterName: edge02
    nfType: upf
    nfVendor: free5gc
    nfVersion: "3.4"
    connectivities:
    - neighborName: smf--regional
  - id: upf--edge03
    clusterName: edge03
    nfType: upf
    nfVendor: free5gc
    nfVersion: "3.4"
    connectivities:
    - neighborName: smf--regional

apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: lab
spec: {clusterName: lab}
---
apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: smf-n4
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n4
spec:
  config: '{"plugins":[{"type":"ipvlan","master":"eth1.2"}]}'
---
apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: storage
spec:
  config: '{"type":"macvlan","master":"eth2.50"}'

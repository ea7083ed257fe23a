apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: lab
spec: {clusterName: lab}
---
apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: upf-n3
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n3
spec:
  config: '{"plugins":[{"type":"macvlan","master":"eth1.3"}]}'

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
  config: '{"plugins":[{"type":"macvlan","master":"eth1.3","mtu":9000}]}'
---
apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: upf-n4
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n4
spec:
  config: '{"plugins":[{"type":"ipvlan","master":"eth1.2"}]}'
---
apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: upf-n6
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n6
    specialize.krm/master: eth2
spec:
  config: '{"plugins":[{"type":"bridge","bridge":"cni600"}]}'
---
apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: upf-n9
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n9
spec:
  config: '{"plugins":[{"type":"sriov","vlan":9}]}'

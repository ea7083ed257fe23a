apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: upf-edge03-n4
  namespace: user-plane
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n4
spec:
  config: '{"cniVersion":"0.3.1","plugins":[{"type":"macvlan","capabilities":{"ips":true},"master":"eth1.2","mode":"bridge","ipam":{"type":"static","addresses":[{"address":"10.4.2.2/24","gateway":"10.4.2.1"}],"routes":[{"dst":"10.4.0.0/16","gw":"10.4.2.1"}]}},{"type":"tuning","capabilities":{"mac":true},"ipam":{}}]}'

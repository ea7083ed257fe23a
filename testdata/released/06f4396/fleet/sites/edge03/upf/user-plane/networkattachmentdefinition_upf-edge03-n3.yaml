apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: upf-edge03-n3
  namespace: user-plane
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n3
spec:
  config: '{"cniVersion":"0.3.1","plugins":[{"type":"macvlan","capabilities":{"ips":true},"master":"eth1.3","mode":"bridge","ipam":{"type":"static","addresses":[{"address":"10.3.2.2/24","gateway":"10.3.2.1"}],"routes":[{"dst":"10.2.0.0/16","gw":"10.3.2.1"},{"dst":"10.3.0.0/16","gw":"10.3.2.1"}]}},{"type":"tuning","capabilities":{"mac":true},"ipam":{}}]}'

apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: upf-edge01-n6
  namespace: user-plane
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n6
spec:
  config: '{"cniVersion":"0.3.1","plugins":[{"type":"macvlan","capabilities":{"ips":true},"master":"eth1.600","mode":"bridge","ipam":{"type":"static","addresses":[{"address":"10.6.0.2/24","gateway":"10.6.0.1"}],"routes":[{"dst":"10.6.0.0/16","gw":"10.6.0.1"},{"dst":"100.64.0.0/10","gw":"10.6.0.1"}]}},{"type":"tuning","capabilities":{"mac":true},"ipam":{}}]}'

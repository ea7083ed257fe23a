apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: amf-regional
  namespace: control-plane
spec:
  provider: amf.free5gc.io
  capacity:
    maxDownlinkThroughput: "0"
    maxSubscribers: 200
    maxUplinkThroughput: "0"
  interfaces:
  - name: n2
    ipv4:
      address: 10.2.0.2/24
      gateway: 10.2.0.1
    vlanID: 3
  networkInstances:
  - name: ran
    interfaces:
    - n2

apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: smf-regional
  namespace: control-plane
spec:
  provider: smf.free5gc.io
  capacity:
    maxDownlinkThroughput: "0"
    maxSessions: 500
    maxUplinkThroughput: "0"
  interfaces:
  - name: n4
    ipv4:
      address: 10.4.3.2/24
      gateway: 10.4.3.1
    vlanID: 2
  networkInstances:
  - name: control
    interfaces:
    - n4
  parametersRefs:
  - name: smf-regional-upf-edge01
    apiVersion: ref.nephio.org/v1alpha1
    kind: Config
  - name: smf-regional-upf-edge02
    apiVersion: ref.nephio.org/v1alpha1
    kind: Config
  - name: smf-regional-upf-edge03
    apiVersion: ref.nephio.org/v1alpha1
    kind: Config

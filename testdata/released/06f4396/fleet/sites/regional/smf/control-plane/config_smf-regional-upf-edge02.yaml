apiVersion: ref.nephio.org/v1alpha1
kind: Config
metadata:
  name: smf-regional-upf-edge02
  namespace: control-plane
  annotations:
    specializer.nephio.org/owner: req.nephio.org/v1alpha1.Dependency.upf
spec:
  config:
    apiVersion: workload.nephio.org/v1alpha1
    kind: NFDeployment
    metadata:
      name: upf-edge02
      namespace: user-plane
    spec:
      capacity:
        maxDownlinkThroughput: 10G
        maxUplinkThroughput: 2G
      interfaces:
      - name: n3
        ipv4:
          address: 10.3.1.2/24
          gateway: 10.3.1.1
        vlanID: 3
      - name: n4
        ipv4:
          address: 10.4.1.2/24
          gateway: 10.4.1.1
        vlanID: 2
      - name: n6
        ipv4:
          address: 10.6.1.2/24
          gateway: 10.6.1.1
        vlanID: 600
      networkInstances:
      - name: control
        interfaces:
        - n4
      - name: internet
        interfaces:
        - n6
        dataNetworks:
        - name: internet
          pool:
          - prefix: 100.65.0.0/20
      - name: ran
        interfaces:
        - n3
      provider: upf.free5gc.io

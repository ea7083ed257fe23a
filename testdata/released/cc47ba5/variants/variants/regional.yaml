apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata:
  name: core-amf-regional-amf
  annotations:
    specialize.krm/topology: core
spec:
  upstream:
    repo: blueprints
    package: amf
    workspaceName: v1
  downstream:
    repo: regional
    package: amf
  annotations:
    approval.nephio.org/policy: always
  packageContext:
    data:
      slice-digest: 61e17cccd4aa39cf
  injectors:
  - name: regional
  - name: regional-amf
    kind: SitePlan
---
apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata:
  name: regional-amf
spec:
  cluster: regional
  package: amf
  vlans:
    "3": {network: ran}
  networks:
    ran:
      subnets:
        10.2.0.0/24:
          networkName: n2
          gateway: 10.2.0.1
          leases:
            10.2.0.2: {holder: amf/n2}
      routes:
      - 10.2.0.0/16
      - 10.3.0.0/16
---
apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata:
  name: core-smf-regional-smf
  annotations:
    specialize.krm/topology: core
spec:
  upstream:
    repo: blueprints
    package: smf
    workspaceName: v1
  downstream:
    repo: regional
    package: smf
  annotations:
    approval.nephio.org/policy: always
  packageContext:
    data:
      slice-digest: 876be3c17f4bbd4b
  injectors:
  - name: regional
  - name: regional-smf
    kind: SitePlan
---
apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata:
  name: regional-smf
spec:
  cluster: regional
  package: smf
  vlans:
    "2": {network: control}
  networks:
    control:
      subnets:
        10.4.3.0/24:
          gateway: 10.4.3.1
          leases:
            10.4.3.2: {holder: smf/n4}
      routes:
      - 10.4.0.0/16
  peers:
    upf:
    - apiVersion: workload.nephio.org/v1alpha1
      kind: NFDeployment
      metadata:
        name: upf-edge01
        namespace: user-plane
      spec:
        capacity:
          maxDownlinkThroughput: 10G
          maxUplinkThroughput: 2G
        interfaces:
        - name: n3
          ipv4:
            address: 10.3.0.2/24
            gateway: 10.3.0.1
          vlanID: 3
        - name: n4
          ipv4:
            address: 10.4.0.50/24
            gateway: 10.4.0.1
          vlanID: 2
        - name: n6
          ipv4:
            address: 10.6.0.2/24
            gateway: 10.6.0.1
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
            - prefix: 100.64.0.0/20
        - name: ran
          interfaces:
          - n3
        provider: upf.free5gc.io
    - apiVersion: workload.nephio.org/v1alpha1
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

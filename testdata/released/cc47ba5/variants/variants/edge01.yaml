apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata:
  name: core-upf-edge01-upf
  annotations:
    specialize.krm/topology: core
spec:
  upstream:
    repo: blueprints
    package: upf
    workspaceName: v1
  downstream:
    repo: edge01
    package: upf
  annotations:
    approval.nephio.org/policy: always
  packageContext:
    data:
      nfdeploy.capacity: maxDownlinkThroughput=10G
      slice-digest: b361afeaab7b5394
  injectors:
  - name: edge01
  - name: edge01-upf
    kind: SitePlan
---
apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata:
  name: edge01-upf
spec:
  cluster: edge01
  package: upf
  vlans:
    "2": {network: control}
    "3": {network: ran}
    "600": {network: internet}
  networks:
    control:
      subnets:
        10.4.0.0/24:
          gateway: 10.4.0.1
          leases:
            10.4.0.50: {holder: upf/n4}
      routes:
      - 10.4.0.0/16
    internet:
      subnets:
        10.6.0.0/24:
          gateway: 10.6.0.1
          leases:
            10.6.0.2: {holder: upf/n6}
      pools:
        100.64.0.0/16:
          leases:
            100.64.0.0/20: {holder: upf/internet/subscribers}
      routes:
      - 10.6.0.0/16
      - 100.64.0.0/10
    ran:
      subnets:
        10.3.0.0/24:
          networkName: n3
          gateway: 10.3.0.1
          leases:
            10.3.0.2: {holder: upf/n3}
      routes:
      - 10.2.0.0/16
      - 10.3.0.0/16

apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata:
  name: core-upf-edge02-upf
  annotations:
    specialize.krm/topology: core
spec:
  upstream:
    repo: blueprints
    package: upf
    workspaceName: v1
  downstream:
    repo: edge02
    package: upf
  annotations:
    approval.nephio.org/policy: always
  packageContext:
    data:
      nfdeploy.capacity: maxDownlinkThroughput=10G
      slice-digest: 64e640b147969cd5
  injectors:
  - name: edge02
  - name: edge02-upf
    kind: SitePlan
---
apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata:
  name: edge02-upf
spec:
  cluster: edge02
  package: upf
  vlans:
    "2": {network: control}
    "3": {network: ran}
    "600": {network: internet}
  networks:
    control:
      subnets:
        10.4.1.0/24:
          gateway: 10.4.1.1
          leases:
            10.4.1.2: {holder: upf/n4}
      routes:
      - 10.4.0.0/16
    internet:
      subnets:
        10.6.1.0/24:
          gateway: 10.6.1.1
          leases:
            10.6.1.2: {holder: upf/n6}
      pools:
        100.65.0.0/16:
          leases:
            100.65.0.0/20: {holder: upf/internet/subscribers}
      routes:
      - 10.6.0.0/16
      - 100.64.0.0/10
    ran:
      subnets:
        10.3.1.0/24:
          networkName: n3
          gateway: 10.3.1.1
          leases:
            10.3.1.2: {holder: upf/n3}
      routes:
      - 10.2.0.0/16
      - 10.3.0.0/16

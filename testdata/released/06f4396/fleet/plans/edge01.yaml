# Who has which VLAN, subnet and address in this cluster. Always commit this file.
# To pin a value, type it here; to keep one from being handed out, give it {reserved: true}.
apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata:
  name: edge01
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  cluster: edge01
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
            10.4.0.2: {holder: upf/n4}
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
    ran:
      subnets:
        10.3.0.0/24:
          networkName: n3
          gateway: 10.3.0.1
          leases:
            10.3.0.2: {holder: upf/n3}

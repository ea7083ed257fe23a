# Who has which VLAN, subnet and address in this cluster. Always commit this file.
# To pin a value, type it here; to keep one from being handed out, give it {reserved: true}.
apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata:
  name: regional
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  cluster: regional
  vlans:
    "2": {network: control}
    "3": {network: ran}
  networks:
    control:
      subnets:
        10.4.3.0/24:
          gateway: 10.4.3.1
          leases:
            10.4.3.2: {holder: smf/n4}
    ran:
      subnets:
        10.2.0.0/24:
          networkName: n2
          gateway: 10.2.0.1
          leases:
            10.2.0.2: {holder: amf/n2}

# Who has which VLAN, subnet and address in this cluster. Always commit this file.
# To pin a value, type it here; to keep one from being handed out, give it {reserved: true}.
apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata:
  name: h100
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  cluster: h100
  networks:
    rdma:
      pools:
        10.128.0.0/16:
          leases:
            10.128.0.0/20: {holder: fabric/rail0}
            10.128.16.0/20: {holder: fabric/rail1}
            10.128.32.0/20: {holder: fabric/rail2}
            10.128.48.0/20: {holder: fabric/rail3}
            10.128.64.0/20: {holder: fabric/rail4}
            10.128.80.0/20: {holder: fabric/rail5}
            10.128.96.0/20: {holder: fabric/rail6}
            10.128.112.0/20: {holder: fabric/rail7}

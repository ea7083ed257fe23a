# Who has which VLAN, subnet and address in this cluster. Always commit this file.
# To pin a value, type it here; to keep one from being handed out, give it {reserved: true}.
apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata:
  name: nvl72
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  cluster: nvl72
  networks:
    rdma:
      pools:
        10.129.0.0/16:
          leases:
            10.129.0.0/20: {holder: fabric/rail0}
            10.129.16.0/20: {holder: fabric/rail1}
            10.129.32.0/20: {holder: fabric/rail2}
            10.129.48.0/20: {holder: fabric/rail3}

# An App needs no chart. This one gives the MetalLB of every cluster its addresses.
apiVersion: specialize.krm/v1alpha1
kind: App
metadata:
  name: lb-pool
spec:
  namespace: metallb-system
  pools:
    lb: {network: oam, prefixLength: 28, routed: false}
  objects:
  - apiVersion: metallb.io/v1beta1
    kind: IPAddressPool
    metadata: {name: default}
    spec:
      addresses: ["${pools.lb.prefix}"]

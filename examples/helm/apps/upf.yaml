# The chart writes its own NetworkAttachmentDefinitions, so it gets each interface's link, address and gateway.
apiVersion: specialize.krm/v1alpha1
kind: App
metadata:
  name: upf
spec:
  clusterSelector:
    matchLabels: {tier: edge}
  interfaces:
    n3: {network: ran}
    n4: {network: control}
    n6: {network: internet}
  pools:
    ue: {network: internet, prefixLength: 20}
  helmValuesFiles:
  - values/upf/${cluster.name}.yaml
  helmValues:
    networks:
      n3: {master: "${interfaces.n3.link}", address: "${interfaces.n3.address}", gateway: "${interfaces.n3.gateway}"}
      n4: {master: "${interfaces.n4.link}", address: "${interfaces.n4.address}", gateway: "${interfaces.n4.gateway}"}
      n6: {master: "${interfaces.n6.link}", address: "${interfaces.n6.address}", gateway: "${interfaces.n6.gateway}"}
    subscribers: ${pools.ue.prefix}

# The chart takes the name of a NetworkAttachmentDefinition, so one is written for it. It learns the UPFs of its region.
apiVersion: specialize.krm/v1alpha1
kind: App
metadata:
  name: smf
spec:
  clusterSelector:
    matchLabels: {tier: core}
  interfaces:
    n4: {network: control}
  peers:
    upf: {sameLabels: [region]}
  helmValues:
    network: ${interfaces.n4.nad}
    listen: ${interfaces.n4.ip}
    upfs: '${peers.upf.map(p, {"name": p.cluster.name, "address": p.interfaces.n4.ip, "subscribers": p.pools.ue.prefix})}'

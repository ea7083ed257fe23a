apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: upf}
spec:
  blueprint: free5gc-upf
  clusterSelector: {matchLabels: {tier: edge}}
  interfaces:
    n3: {network: ran}
    n4: {network: control}
    n6: {network: internet}
  pools:
    ue: {network: internet, prefixLength: 20}
  helmValues:
    global:
      n3network: {type: "${interfaces.n3.cni}", masterIf: "${interfaces.n3.link}", cidr: "${interfaces.n3.prefixLength}", gatewayIP: "${interfaces.n3.gateway}"}
      n4network: {type: "${interfaces.n4.cni}", masterIf: "${interfaces.n4.link}", cidr: "${interfaces.n4.prefixLength}", gatewayIP: "${interfaces.n4.gateway}"}
      n6network: {type: "${interfaces.n6.cni}", masterIf: "${interfaces.n6.link}", cidr: "${interfaces.n6.prefixLength}", gatewayIP: "${interfaces.n6.gateway}"}
      uesubnet: ${pools.ue.prefix}
    upf:
      n3if: {ipAddress: "${interfaces.n3.ip}"}
      n4if: {ipAddress: "${interfaces.n4.ip}"}
      n6if: {ipAddress: "${interfaces.n6.ip}"}
      configuration:
        dnnList: [{dnn: internet, cidr: "${pools.ue.prefix}", natifname: n6}]
---
apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: smf}
spec:
  blueprint: free5gc-smf
  clusterSelector: {matchLabels: {tier: core}}
  interfaces:
    n4: {network: control}
  peers:
    upf: {sameLabels: [region]}
  helmValues:
    global:
      n4network: {type: "${interfaces.n4.cni}", masterIf: "${interfaces.n4.link}", cidr: "${interfaces.n4.prefixLength}", gatewayIP: "${interfaces.n4.gateway}"}
      smf: {n4if: {ipAddress: "${interfaces.n4.ip}"}}
    smf:
      configuration:
        configuration: |
          userplaneInformation:
            upNodes: ${{"gNB1": {"type": "AN"}}.merge(peers.upf.transformMapEntry(i, p, {p.cluster.name: {"type": "UPF", "nodeID": p.interfaces.n4.ip}}))}
            links: ${peers.upf.map(p, {"A": "gNB1", "B": p.cluster.name})}
---
apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: metallb}
spec:
  namespace: metallb-system
---
apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: lb-pool}
spec:
  namespace: metallb-system
  after: [metallb]
  pools:
    lb: {network: oam, prefixLength: 28, routed: false}
  objects:
  - {apiVersion: metallb.io/v1beta1, kind: IPAddressPool, metadata: {name: default}, spec: {addresses: ["${pools.lb.prefix}"]}}
---
apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: ingress-nginx}
spec:
  clusterSelector: {matchLabels: {tier: core}}
---
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: version}
spec:
  values: {kube-version.target: "1.34"}

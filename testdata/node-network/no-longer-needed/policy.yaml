apiVersion: nmstate.io/v1
kind: NodeNetworkConfigurationPolicy
metadata:
  name: lab
  annotations:
    specializer.nephio.org/owner: node-network
spec:
  desiredState:
    interfaces:
    - name: eth1
      state: up
      mtu: 9000
    - name: eth1.2
      type: vlan
      state: up
      description: Managed by specialize
      mtu: 1500
      vlan:
        base-iface: eth1
        id: 2
    - name: eth1.3
      type: vlan
      state: up
      description: Managed by specialize
      mtu: 9000
      vlan:
        base-iface: eth1
        id: 3
    - name: eth2.50
      type: vlan
      state: up
      vlan:
        base-iface: eth2
        id: 50
    - name: eth2.600
      type: vlan
      state: up
      description: Managed by specialize
      vlan:
        base-iface: eth2
        id: 600
    - name: cni600
      type: linux-bridge
      state: up
      description: Managed by specialize
      bridge:
        options:
          stp:
            enabled: false
        port:
        - name: eth2.600
          vlan: {}

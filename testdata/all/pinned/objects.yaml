apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: lab
spec: {clusterName: lab, cnis: [macvlan, ipvlan, sriov, vlan, bridge], masterInterface: eth1}
---
apiVersion: infra.nephio.org/v1alpha1
kind: Network
metadata:
  name: core
spec:
  routingTables:
  - name: core
    prefixes:
    - prefix: 10.1.0.0/16
    - prefix: 2001:db8::/32
    - {prefix: 100.64.0.0/10, labels: {nephio.org/prefix-kind: pool}}
    - {prefix: 192.0.2.0/24, labels: {nephio.org/prefix-kind: loopback}}
---
apiVersion: workload.nephio.org/v1alpha1
kind: NFDeployment
metadata:
  name: upf-lab
  namespace: nf
spec:
  provider: upf.example.org
---
apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n4
  annotations:
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-lab
    specializer.nephio.org/namespace: nf
spec: {networkInstance: {name: core}, cniType: macvlan, attachmentType: vlan}

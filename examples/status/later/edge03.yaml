apiVersion: v1
items:
- apiVersion: workload.nephio.org/v1alpha1
  kind: NFDeployment
  metadata:
    name: upf-edge03
    namespace: user-plane
  spec:
    provider: upf.free5gc.io
    capacity:
      maxDownlinkThroughput: 10G
      maxUplinkThroughput: 2G
    interfaces:
    - name: n3
      ipv4:
        address: 10.3.2.2/24
        gateway: 10.3.2.1
      vlanID: 3
    - name: n4
      ipv4:
        address: 10.4.2.2/24
        gateway: 10.4.2.1
      vlanID: 2
    - name: n6
      ipv4:
        address: 10.6.2.2/24
        gateway: 10.6.2.1
      vlanID: 600
    networkInstances:
    - name: control
      interfaces:
      - n4
    - name: internet
      interfaces:
      - n6
      dataNetworks:
      - name: internet
        pool:
        - prefix: 100.66.0.0/20
    - name: ran
      interfaces:
      - n3
  status:
    conditions:
    - type: Reconciling
      status: "False"
      reason: MinimumReplicasNotAvailable
      message: UPFDeployment pod(s) is(are) starting.
    - type: Available
      status: "True"
      reason: MinimumReplicasAvailable
      message: UPFDeployment pods are available.
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: upf-edge03
    namespace: user-plane
    ownerReferences:
    - {apiVersion: workload.nephio.org/v1alpha1, kind: NFDeployment, name: upf-edge03, controller: true}
  spec: {replicas: 1}
  status:
    replicas: 1
    updatedReplicas: 1
    availableReplicas: 1
    conditions:
    - {type: Available, status: "True", reason: MinimumReplicasAvailable}
    - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: log-agent
    namespace: kube-system
    generation: 1
  spec:
    selector:
      matchLabels: {app: log-agent}
    template:
      metadata:
        labels: {app: log-agent}
      spec:
        containers:
        - name: fluent-bit
          image: mirror.west.example/fluent/fluent-bit:3.2.10
          args: [--input=tail, --prop=path=/var/log/containers/*.log, --prop=exclude_path=*/log-agent-*, --output=stdout]
          env:
          - name: FLB_LOG_LEVEL
            value: info
          volumeMounts:
          - {name: logs, mountPath: /var/log, readOnly: true}
        volumes:
        - name: logs
          hostPath: {path: /var/log}
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 2, numberAvailable: 2, observedGeneration: 1}
- apiVersion: v1
  kind: Namespace
  metadata:
    labels: {pod-security.kubernetes.io/enforce: privileged}
    name: user-plane
- apiVersion: k8s.cni.cncf.io/v1
  kind: NetworkAttachmentDefinition
  metadata:
    annotations: {specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n3}
    name: upf-edge03-n3
    namespace: user-plane
  spec: {config: '{"cniVersion":"0.3.1","plugins":[{"type":"macvlan","capabilities":{"ips":true},"master":"eth1.3","mode":"bridge","ipam":{"type":"static","addresses":[{"address":"10.3.2.2/24","gateway":"10.3.2.1"}],"routes":[{"dst":"10.2.0.0/16","gw":"10.3.2.1"},{"dst":"10.3.0.0/16","gw":"10.3.2.1"}]}},{"type":"tuning","capabilities":{"mac":true},"ipam":{}}]}'}
- apiVersion: k8s.cni.cncf.io/v1
  kind: NetworkAttachmentDefinition
  metadata:
    annotations: {specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n4}
    name: upf-edge03-n4
    namespace: user-plane
  spec: {config: '{"cniVersion":"0.3.1","plugins":[{"type":"macvlan","capabilities":{"ips":true},"master":"eth1.2","mode":"bridge","ipam":{"type":"static","addresses":[{"address":"10.4.2.2/24","gateway":"10.4.2.1"}],"routes":[{"dst":"10.4.0.0/16","gw":"10.4.2.1"}]}},{"type":"tuning","capabilities":{"mac":true},"ipam":{}}]}'}
- apiVersion: k8s.cni.cncf.io/v1
  kind: NetworkAttachmentDefinition
  metadata:
    annotations: {specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n6}
    name: upf-edge03-n6
    namespace: user-plane
  spec: {config: '{"cniVersion":"0.3.1","plugins":[{"type":"macvlan","capabilities":{"ips":true},"master":"eth1.600","mode":"bridge","ipam":{"type":"static","addresses":[{"address":"10.6.2.2/24","gateway":"10.6.2.1"}],"routes":[{"dst":"10.6.0.0/16","gw":"10.6.2.1"},{"dst":"100.64.0.0/10","gw":"10.6.2.1"}]}},{"type":"tuning","capabilities":{"mac":true},"ipam":{}}]}'}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: upf-edge03, namespace: user-plane}
  data:
    upfcfg.yaml: |
      pfcp: {addr: 10.4.2.2}
      gtpu:
        ifList:
        - {addr: 10.3.2.2}
      dnnList:
      - {dnn: internet, cidr: 100.66.0.0/20}
    wrapper.sh: |
      ip route add default via 10.6.2.1 dev n6
kind: List

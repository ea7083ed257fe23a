apiVersion: v1
items:
- apiVersion: workload.nephio.org/v1alpha1
  kind: NFDeployment
  metadata:
    name: amf-regional
    namespace: control-plane
  spec:
    provider: amf.free5gc.io
    capacity:
      maxDownlinkThroughput: "0"
      maxSubscribers: 200
      maxUplinkThroughput: "0"
    interfaces:
    - name: n2
      ipv4:
        address: 10.2.0.2/24
        gateway: 10.2.0.1
      vlanID: 3
    networkInstances:
    - name: ran
      interfaces:
      - n2
  status:
    conditions:
    - type: Reconciling
      status: "False"
      reason: MinimumReplicasNotAvailable
      message: AMFDeployment pod(s) is(are) starting.
    - type: Available
      status: "True"
      reason: MinimumReplicasAvailable
      message: AMFDeployment pods are available.
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: amf-regional
    namespace: control-plane
    ownerReferences:
    - {apiVersion: workload.nephio.org/v1alpha1, kind: NFDeployment, name: amf-regional, controller: true}
  spec: {replicas: 1}
  status:
    replicas: 1
    updatedReplicas: 1
    availableReplicas: 1
    conditions:
    - {type: Available, status: "True", reason: MinimumReplicasAvailable}
    - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
- apiVersion: workload.nephio.org/v1alpha1
  kind: NFDeployment
  metadata:
    name: smf-regional
    namespace: control-plane
  spec:
    provider: smf.free5gc.io
    capacity:
      maxDownlinkThroughput: "0"
      maxSessions: 500
      maxUplinkThroughput: "0"
    interfaces:
    - name: n4
      ipv4:
        address: 10.4.3.2/24
        gateway: 10.4.3.1
      vlanID: 2
    networkInstances:
    - name: control
      interfaces:
      - n4
    parametersRefs:
    - name: smf-regional-upf-edge01
      apiVersion: ref.nephio.org/v1alpha1
      kind: Config
    - name: smf-regional-upf-edge02
      apiVersion: ref.nephio.org/v1alpha1
      kind: Config
    - name: smf-regional-upf-edge03
      apiVersion: ref.nephio.org/v1alpha1
      kind: Config
  status:
    conditions:
    - type: Reconciling
      status: "False"
      reason: MinimumReplicasNotAvailable
      message: SMFDeployment pod(s) is(are) starting.
    - type: Available
      status: "True"
      reason: MinimumReplicasAvailable
      message: SMFDeployment pods are available.
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: smf-regional
    namespace: control-plane
    ownerReferences:
    - {apiVersion: workload.nephio.org/v1alpha1, kind: NFDeployment, name: smf-regional, controller: true}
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
            value: debug
          volumeMounts:
          - {name: logs, mountPath: /var/log, readOnly: true}
        volumes:
        - name: logs
          hostPath: {path: /var/log}
  status: {desiredNumberScheduled: 2, currentNumberScheduled: 2, updatedNumberScheduled: 2, numberReady: 2, numberAvailable: 2, observedGeneration: 1}
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {argocd.argoproj.io/sync-options: 'Prune=false,Delete=false', client.lifecycle.config.k8s.io/deletion: detach, kustomize.toolkit.fluxcd.io/prune: disabled}
    name: control-plane
- apiVersion: k8s.cni.cncf.io/v1
  kind: NetworkAttachmentDefinition
  metadata:
    annotations: {specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n2}
    name: amf-regional-n2
    namespace: control-plane
  spec: {config: '{"cniVersion":"0.3.1","plugins":[{"type":"macvlan","capabilities":{"ips":true},"master":"bond0.3","mode":"bridge","ipam":{"type":"static","addresses":[{"address":"10.2.0.2/24","gateway":"10.2.0.1"}],"routes":[{"dst":"10.2.0.0/16","gw":"10.2.0.1"},{"dst":"10.3.0.0/16","gw":"10.2.0.1"}]}},{"type":"tuning","capabilities":{"mac":true},"ipam":{}}]}'}
- apiVersion: k8s.cni.cncf.io/v1
  kind: NetworkAttachmentDefinition
  metadata:
    annotations: {specializer.nephio.org/owner: req.nephio.org/v1alpha1.Interface.n4}
    name: smf-regional-n4
    namespace: control-plane
  spec: {config: '{"cniVersion":"0.3.1","plugins":[{"type":"macvlan","capabilities":{"ips":true},"master":"bond0.2","mode":"bridge","ipam":{"type":"static","addresses":[{"address":"10.4.3.2/24","gateway":"10.4.3.1"}],"routes":[{"dst":"10.4.0.0/16","gw":"10.4.3.1"}]}},{"type":"tuning","capabilities":{"mac":true},"ipam":{}}]}'}
- apiVersion: ref.nephio.org/v1alpha1
  kind: Config
  metadata:
    annotations: {specializer.nephio.org/owner: req.nephio.org/v1alpha1.Dependency.upf}
    name: smf-regional-upf-edge01
    namespace: control-plane
  spec:
    config:
      apiVersion: workload.nephio.org/v1alpha1
      kind: NFDeployment
      metadata: {name: upf-edge01, namespace: user-plane}
      spec:
        capacity: {maxDownlinkThroughput: 10G, maxUplinkThroughput: 2G}
        interfaces:
        - ipv4: {address: 10.3.0.2/24, gateway: 10.3.0.1}
          name: n3
          vlanID: 3
        - ipv4: {address: 10.4.0.2/24, gateway: 10.4.0.1}
          name: n4
          vlanID: 2
        - ipv4: {address: 10.6.0.2/24, gateway: 10.6.0.1}
          name: n6
          vlanID: 600
        networkInstances:
        - interfaces: [n4]
          name: control
        - dataNetworks:
          - name: internet
            pool:
            - {prefix: 100.64.0.0/20}
          interfaces: [n6]
          name: internet
        - interfaces: [n3]
          name: ran
        provider: upf.free5gc.io
- apiVersion: ref.nephio.org/v1alpha1
  kind: Config
  metadata:
    annotations: {specializer.nephio.org/owner: req.nephio.org/v1alpha1.Dependency.upf}
    name: smf-regional-upf-edge02
    namespace: control-plane
  spec:
    config:
      apiVersion: workload.nephio.org/v1alpha1
      kind: NFDeployment
      metadata: {name: upf-edge02, namespace: user-plane}
      spec:
        capacity: {maxDownlinkThroughput: 10G, maxUplinkThroughput: 2G}
        interfaces:
        - ipv4: {address: 10.3.1.2/24, gateway: 10.3.1.1}
          name: n3
          vlanID: 3
        - ipv4: {address: 10.4.1.2/24, gateway: 10.4.1.1}
          name: n4
          vlanID: 2
        - ipv4: {address: 10.6.1.2/24, gateway: 10.6.1.1}
          name: n6
          vlanID: 600
        networkInstances:
        - interfaces: [n4]
          name: control
        - dataNetworks:
          - name: internet
            pool:
            - {prefix: 100.65.0.0/20}
          interfaces: [n6]
          name: internet
        - interfaces: [n3]
          name: ran
        provider: upf.free5gc.io
- apiVersion: ref.nephio.org/v1alpha1
  kind: Config
  metadata:
    annotations: {specializer.nephio.org/owner: req.nephio.org/v1alpha1.Dependency.upf}
    name: smf-regional-upf-edge03
    namespace: control-plane
  spec:
    config:
      apiVersion: workload.nephio.org/v1alpha1
      kind: NFDeployment
      metadata: {name: upf-edge03, namespace: user-plane}
      spec:
        capacity: {maxDownlinkThroughput: 10G, maxUplinkThroughput: 2G}
        interfaces:
        - ipv4: {address: 10.3.2.2/24, gateway: 10.3.2.1}
          name: n3
          vlanID: 3
        - ipv4: {address: 10.4.2.2/24, gateway: 10.4.2.1}
          name: n4
          vlanID: 2
        - ipv4: {address: 10.6.2.2/24, gateway: 10.6.2.1}
          name: n6
          vlanID: 600
        networkInstances:
        - interfaces: [n4]
          name: control
        - dataNetworks:
          - name: internet
            pool:
            - {prefix: 100.66.0.0/20}
          interfaces: [n6]
          name: internet
        - interfaces: [n3]
          name: ran
        provider: upf.free5gc.io
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: amf-regional, namespace: control-plane}
  data:
    amfcfg.yaml: |
      configuration:
        ngapIpList: [10.2.0.2]
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: smf-regional, namespace: control-plane}
  data:
    smfcfg.yaml: |
      configuration:
        pfcp: {addr: 10.4.3.2}
        userplaneInformation:
          upNodes:
            gNB0: {type: AN}
            upf-edge01:
              nodeID: 10.4.0.2
              interfaces:
              - endpoints: [10.3.0.2]
              sNssaiUpfInfos:
              - dnnUpfInfoList:
                - dnn: internet
                  pools:
                  - {cidr: 100.64.0.0/20}
            upf-edge02:
              nodeID: 10.4.1.2
              interfaces:
              - endpoints: [10.3.1.2]
              sNssaiUpfInfos:
              - dnnUpfInfoList:
                - dnn: internet
                  pools:
                  - {cidr: 100.65.0.0/20}
            upf-edge03:
              nodeID: 10.4.2.2
              interfaces:
              - endpoints: [10.3.2.2]
              sNssaiUpfInfos:
              - dnnUpfInfoList:
                - dnn: internet
                  pools:
                  - {cidr: 100.66.0.0/20}
kind: List

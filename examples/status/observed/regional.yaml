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
kind: List

apiVersion: v1
items:
- apiVersion: workload.nephio.org/v1alpha1
  kind: NFDeployment
  metadata:
    name: upf-edge02
    namespace: user-plane
  spec:
    provider: upf.free5gc.io
    capacity:
      maxDownlinkThroughput: 10G
      maxUplinkThroughput: 2G
    interfaces:
    - name: n3
      ipv4:
        address: 10.3.1.2/24
        gateway: 10.3.1.1
      vlanID: 3
    - name: n4
      ipv4:
        address: 10.4.1.2/24
        gateway: 10.4.1.1
      vlanID: 2
    - name: n6
      ipv4:
        address: 10.6.1.2/24
        gateway: 10.6.1.1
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
        - prefix: 100.65.0.0/20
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
    name: upf-edge02
    namespace: user-plane
    ownerReferences:
    - {apiVersion: workload.nephio.org/v1alpha1, kind: NFDeployment, name: upf-edge02, controller: true}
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
kind: List

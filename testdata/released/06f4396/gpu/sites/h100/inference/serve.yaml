apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: serve
  namespace: ml
  labels:
    kueue.x-k8s.io/queue-name: gpus
  annotations:
    specialize.krm/mnnvl: auto
    specialize.krm/rails: auto
    specialize.krm/keep-within: leaf
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      metadata:
        annotations:
          k8s.v1.cni.cncf.io/networks: default/rail0,default/rail1,default/rail2,default/rail3,default/rail4,default/rail5,default/rail6,default/rail7
          specialize.krm/rails-added: default/rail0=nvidia.com/rail0,default/rail1=nvidia.com/rail1,default/rail2=nvidia.com/rail2,default/rail3=nvidia.com/rail3,default/rail4=nvidia.com/rail4,default/rail5=nvidia.com/rail5,default/rail6=nvidia.com/rail6,default/rail7=nvidia.com/rail7
          scheduling.k8s.io/group-name: serve-leaderworkerset
          specialize.krm/pod-placed: schedulerName,scheduling.k8s.io/group-name
      spec:
        tolerations:
        - {key: nvidia.com/gpu, operator: Exists}
        containers:
        - name: server
          image: registry.example/ml/serve:1.0
          securityContext:
            capabilities:
              add: [IPC_LOCK]
          resources:
            limits:
              nvidia.com/gpu: 8 # kpt-set: ${gpus}
              nvidia.com/rail0: "1"
              nvidia.com/rail1: "1"
              nvidia.com/rail2: "1"
              nvidia.com/rail3: "1"
              nvidia.com/rail4: "1"
              nvidia.com/rail5: "1"
              nvidia.com/rail6: "1"
              nvidia.com/rail7: "1"
            requests:
              nvidia.com/rail0: "1"
              nvidia.com/rail1: "1"
              nvidia.com/rail2: "1"
              nvidia.com/rail3: "1"
              nvidia.com/rail4: "1"
              nvidia.com/rail5: "1"
              nvidia.com/rail6: "1"
              nvidia.com/rail7: "1"
        schedulerName: volcano
---
apiVersion: v1
kind: Service
metadata:
  name: model
  namespace: ml
spec:
  selector:
    leaderworkerset.sigs.k8s.io/name: serve
    leaderworkerset.sigs.k8s.io/worker-index: "0"
  ports:
  - {name: http, port: 80, targetPort: 8000}

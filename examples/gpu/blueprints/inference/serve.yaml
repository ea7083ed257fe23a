apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: serve
  namespace: ml
  annotations:
    specialize.krm/mnnvl: auto
    specialize.krm/rails: auto
    specialize.krm/keep-within: leaf
spec:
  replicas: 1
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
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
            requests: {cpu: "16", memory: 128Gi}
            limits:
              nvidia.com/gpu: 8 # kpt-set: ${gpus}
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

apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  replicas: 1
  serviceName: db
  podManagementPolicy: OrderedReady
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - name: db
        image: registry.example/db:1
        volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      volumeMode: Filesystem
      resources:
        requests: {storage: 1Gi}
---
apiVersion: v1
kind: Service
metadata: {name: db, namespace: shop}
spec:
  clusterIP: None
  selector: {app: db}
  ports: [{port: 5432}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: orders, namespace: shop}
spec:
  storageClassName: fast
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 2Gi}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast-shop}
provisioner: disks.example.org
reclaimPolicy: Delete
parameters: {tier: gold}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: shop}
spec:
  backoffLimit: 2
  completions: 1
  template:
    spec:
      restartPolicy: Never
      dnsPolicy: ClusterFirst
      containers:
      - {name: main, image: registry.example/migrate:1, imagePullPolicy: IfNotPresent}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup, namespace: shop}
spec:
  schedule: 0 3 * * *
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: main, image: registry.example/backup:1}]
---
apiVersion: shop.example.org/v1
kind: Backup
metadata: {name: nightly, namespace: shop}
spec:
  bucket: orders
  mode: full
  keep: 7
  targets: [{name: db}]

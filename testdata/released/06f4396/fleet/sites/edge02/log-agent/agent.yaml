apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-agent
  namespace: kube-system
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

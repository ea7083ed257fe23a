# Every site's log agent takes two values. Here are their defaults, and where they go.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: log-agent
spec:
  packages: [log-agent]
  values:
    registry: registry.example
    logLevel: info
  patches:
  - target: {kind: DaemonSet}
    patch: |
      spec:
        template:
          spec:
            containers:
            - name: fluent-bit
              image: ${registry}/fluent/fluent-bit:3.2.10
              env:
              - name: FLB_LOG_LEVEL
                value: ${logLevel}
---
# The west pulls images from its own mirror.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: west
spec:
  clusterSelector:
    matchLabels: {region: west}
  packages: [log-agent]
  values:
    registry: mirror.west.example
---
# One site logs more than the others.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: regional
spec:
  clusters: [regional]
  packages: [log-agent]
  values:
    logLevel: debug

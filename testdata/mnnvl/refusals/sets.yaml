apiVersion: grove.io/v1alpha1
kind: PodCliqueSet
metadata:
  name: upgraded
  annotations:
    grove.io/auto-mnnvl: enabled
---
apiVersion: grove.io/v1alpha1
kind: PodCliqueSet
metadata:
  name: eager
  annotations:
    grove.io/mnnvl-group: default
spec:
  template:
    cliques:
    - name: decode
      annotations:
        grove.io/mnnvl-group: Decode_1
      spec:
        podSpec:
          containers:
          - resources: {limits: {nvidia.com/gpu: four}}

apiVersion: grove.io/v1alpha1
kind: PodCliqueSet
metadata:
  name: serve
spec:
  template:
    cliques:
    - name: decode
      spec:
        podSpec:
          containers:
          - resources: {limits: {nvidia.com/gpu: 4}}

apiVersion: grove.io/v1alpha1
kind: PodCliqueSet
metadata:
  name: serve
spec:
  template:
    cliques:
    - name: decode
      spec:
        roleName: decode
        replicas: 2
        podSpec:
          containers:
          - name: decode
            resources: {limits: {nvidia.com/gpu: 4}}

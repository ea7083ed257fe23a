apiVersion: grove.io/v1alpha1
kind: PodCliqueSet
metadata:
  name: serve
  namespace: ml
spec:
  replicas: 2
  template:
    cliques:
      - name: router
        spec:
          roleName: router
          replicas: 1
          podSpec:
            containers:
              - name: router
                image: example.com/router:1.0
      - name: decode
        spec:
          roleName: decode
          replicas: 4
          podSpec:
            containers:
              - name: engine
                image: example.com/engine:1.0
                resources:
                  limits:
                    nvidia.com/gpu: 4 # a whole node

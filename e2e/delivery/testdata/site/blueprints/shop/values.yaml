tag: latest
replicas: 1

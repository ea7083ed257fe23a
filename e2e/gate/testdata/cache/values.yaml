replicas: 1
image: registry.example/cache:1
component: cache
logLevel: info
port: 6379
persistence:
  enabled: true
  size: 1Gi
  accessMode: ReadWriteOnce
warmUp:
  enabled: true
  keys: hot
license:
  enabled: true

# The values that a site can override, with their defaults.
apiVersion: v1
kind: ConfigMap
metadata:
  name: kptfile.kpt.dev
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  name: log-agent
  registry: registry.example
  logLevel: info

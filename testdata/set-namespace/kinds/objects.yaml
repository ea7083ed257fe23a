apiVersion: v1
kind: Namespace
metadata:
  name: example
---
# A known kind gets a namespace even if it had none.
apiVersion: v1
kind: ServiceAccount
metadata:
    name: agent   # four spaces, and they stay

    labels: {app: agent}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent
  namespace: example
  annotations:
    config.kubernetes.io/depends-on: example.org/namespaces/example/Widget/scoped, /namespaces/other/Secret/elsewhere
---
apiVersion: example.org/v1
kind: Widget
metadata: {name: scoped, namespace: example}
---
apiVersion: example.org/v1
kind: Widget
metadata:
  name: scope-unknown
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: local
  annotations:
    config.kubernetes.io/local-config: "true"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: agent
subjects:
  - kind: ServiceAccount
    name: agent
    namespace: example
  - namespace: example
    kind: ServiceAccount
    name: helper
  - kind: Group
    name: operators
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.example.org
spec:
  service: {name: agent, namespace: example}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.org
spec:
  conversion:
    webhook:
      clientConfig:
        service:
          name: agent
          namespace: 'example'

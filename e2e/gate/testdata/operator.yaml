apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop-tenants}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: backups.shop.example.org}
spec:
  group: shop.example.org
  scope: Namespaced
  names: {kind: Backup, plural: backups}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [bucket]
            x-kubernetes-validations:
            - {rule: "self.mode != 'full' || self.keep < 100", message: too many full backups}
            properties:
              bucket:
                type: string
                pattern: ^[a-z]+$
                x-kubernetes-validations: [{rule: self == oldSelf}]
              mode: {type: string, enum: [full, incremental], default: incremental}
              keep: {type: integer, minimum: 1, default: 3}
              targets:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: shop}
spec:
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 1}
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      hostNetwork: true
      containers:
      - name: agent
        image: registry.example/agent:1
        ports: [{containerPort: 9100, hostPort: 9100}]
      volumes:
      - name: logs
        hostPath: {path: /var/log, type: Directory}

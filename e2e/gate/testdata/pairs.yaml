{apiVersion: apps/v1, kind: Deployment, metadata: {name: recreate-over-defaults, namespace: shop},
  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: recreate-over-defaults, namespace: shop},
  spec: {strategy: {type: Recreate}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: recreate-over-one-default, namespace: shop},
  spec: {strategy: {rollingUpdate: {maxSurge: 1}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: recreate-over-one-default, namespace: shop},
  spec: {strategy: {type: Recreate}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: recreate, namespace: shop},
  spec: {strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: recreate, namespace: shop},
  spec: {strategy: {type: Recreate}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: roll-again, namespace: shop},
  spec: {strategy: {type: Recreate}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: roll-again, namespace: shop},
  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: selector-and-labels, namespace: shop},
  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: selector-and-labels, namespace: shop},
  spec: {selector: {matchLabels: {a: c}}, template: {metadata: {labels: {a: c}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: on-delete-over-defaults, namespace: shop},
  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: on-delete-over-defaults, namespace: shop},
  spec: {updateStrategy: {type: OnDelete}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: on-delete, namespace: shop},
  spec: {updateStrategy: {type: RollingUpdate}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: on-delete, namespace: shop},
  spec: {updateStrategy: {type: OnDelete}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: on-delete, namespace: shop},
  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: on-delete, namespace: shop},
  spec: {updateStrategy: {type: OnDelete}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: defaults-written-out, namespace: shop},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: defaults-written-out, namespace: shop},
  spec: {completions: 1, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, imagePullPolicy: Always}], dnsPolicy: ClusterFirst}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: suspended, namespace: shop},
  spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: suspended, namespace: shop},
  spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], nodeSelector: {a: b}}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: running, namespace: shop},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: running, namespace: shop},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], nodeSelector: {a: b}}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: image, namespace: shop},
  spec: {containers: [{name: a, image: 'a:1'}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: image, namespace: shop},
  spec: {containers: [{name: a, image: 'a:2'}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: arguments, namespace: shop},
  spec: {containers: [{name: a, image: a}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: arguments, namespace: shop},
  spec: {containers: [{name: a, image: a, args: [b]}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: headless, namespace: shop},
  spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: headless, namespace: shop},
  spec: {clusterIP: None, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: exposed, namespace: shop},
  spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: exposed, namespace: shop},
  spec: {type: LoadBalancer, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: hidden, namespace: shop},
  spec: {type: LoadBalancer, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: hidden, namespace: shop},
  spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: class, namespace: shop},
  spec: {type: LoadBalancer, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: class, namespace: shop},
  spec: {type: LoadBalancer, loadBalancerClass: a, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: freezes, namespace: shop},
  data: {a: b}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: freezes, namespace: shop},
  immutable: true, data: {a: c}}
---
{apiVersion: v1, kind: Secret, metadata: {name: other-form, namespace: shop},
  immutable: true, stringData: {a: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: other-form, namespace: shop},
  immutable: true, data: {a: Yg==}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: grows},
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /a}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: grows},
  spec: {capacity: {storage: 2Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /a}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: moves},
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /a}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: moves},
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /b}}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: value},
  value: 1}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: value},
  value: 2}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: handler},
  handler: a}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: handler},
  handler: b}
---
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: controller},
  spec: {controller: example.org/a}}
---
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: controller},
  spec: {controller: example.org/b}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: scopes, namespace: shop},
  spec: {hard: {pods: 1}}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: scopes, namespace: shop},
  spec: {hard: {pods: 1}, scopes: [BestEffort]}}

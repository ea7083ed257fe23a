# Valid objects that set many of the fields that kube-version takes to be required.
apiVersion: v1
kind: Pod
metadata:
  name: a
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: a}]
spec:
  os: {name: linux}
  serviceAccountName: a
  hostAliases: [{ip: 192.0.2.1, hostnames: [a]}]
  readinessGates: [{conditionType: example.com/a}]
  schedulingGates: [{name: a}]
  resourceClaims: [{name: a, resourceClaimName: a}]
  securityContext: {sysctls: [{name: kernel.shm_rmid_forced, value: "1"}], seccompProfile: {type: RuntimeDefault}, appArmorProfile: {type: RuntimeDefault}}
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: [{key: a, operator: Exists}]}}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: Exists}]}}]
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: a}}]
  containers:
  - name: a
    image: a
    ports: [{containerPort: 80}]
    resources: {claims: [{name: a}]}
    envFrom: [{configMapRef: {name: a}}, {secretRef: {name: a}}]
    env:
    - {name: A, valueFrom: {configMapKeyRef: {name: a, key: a}}}
    - {name: B, valueFrom: {secretKeyRef: {name: a, key: a}}}
    - {name: C, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: D, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
    volumeMounts: [{name: a, mountPath: /a}]
    volumeDevices: [{name: b, devicePath: /b}]
    livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: a, value: a}]}}
    readinessProbe: {tcpSocket: {port: 80}}
    startupProbe: {grpc: {port: 80}}
  volumes:
  - {name: a, configMap: {name: a, items: [{key: a, path: a}]}}
  - {name: b, persistentVolumeClaim: {claimName: a}}
  - {name: c, secret: {secretName: a}}
  - {name: d, hostPath: {path: /a}}
  - {name: e, nfs: {server: a, path: /a}}
  - {name: f, csi: {driver: a}}
  - {name: g, projected: {sources: [{serviceAccountToken: {path: a}}, {downwardAPI: {items: [{path: b, fieldRef: {fieldPath: metadata.name}}]}}]}}
  - {name: h, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  selector: {matchLabels: {a: a}}
  template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}
  volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec: {selector: {matchLabels: {a: a}}, template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: a}
spec: {template: {metadata: {labels: {a: a}}, spec: {containers: [{name: a, image: a}]}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: a}
template: {spec: {containers: [{name: a, image: a}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [1]}}]}
  template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: a, volumeHandle: a}}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: a}
subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]
---
apiVersion: v1
kind: Node
metadata: {name: a}
spec: {taints: [{key: a, effect: NoSchedule}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: a}
spec: {limits: [{type: Container, max: {cpu: 1}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: a}
spec: {scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  maxReplicas: 2
  behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 1}]}}
  metrics: [{type: ContainerResource, containerResource: {name: cpu, container: a, target: {type: Utilization, averageUtilization: 1}}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: a}
spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 192.0.2.0/24}}]}]}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: a}
spec: {cidrs: [192.0.2.0/24]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: a}
spec:
  matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}]}
  matchConditions: [{name: a, expression: "true"}]
  variables: [{name: a, expression: "true"}]
  validations: [{expression: "true"}]
  auditAnnotations: [{key: a, valueExpression: "'a'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: a}
spec: {policyName: a, validationActions: [Deny]}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: a}
spec:
  devices:
    requests:
    - {name: a, exactly: {deviceClassName: a, selectors: [{cel: {expression: "true"}}]}}
    - {name: b, firstAvailable: [{name: a, deviceClassName: a}]}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: a}
spec: {driver: a.example.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1}, devices: [{name: a}]}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: a}
driverName: a
parameters: {a: a}

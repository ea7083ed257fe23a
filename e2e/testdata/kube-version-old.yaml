# An object of each kind that 1.21 stores and serves in two versions, with as much as possible left to the defaults.
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: oldest}
spec:
  backend: {serviceName: sorry, servicePort: http}
  tls: [{hosts: [a.example.com], secretName: a}]
  rules:
  - host: a.example.com
    http:
      paths:
      - backend: {serviceName: a, servicePort: 80}
---
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: older}
spec:
  ingressClassName: edge
  rules:
  - http:
      paths:
      - {path: /a, pathType: Exact, backend: {serviceName: a, servicePort: 80}}
      - {path: /b, backend: {resource: {apiGroup: example.com, kind: Bucket, name: b}}}
---
apiVersion: networking.k8s.io/v1beta1
kind: IngressClass
metadata: {name: edge}
spec: {controller: example.com/edge}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: opens.example.com}
spec:
  group: example.com
  version: v1
  names: {kind: Open, plural: opens}
  subresources: {status: {}}
  additionalPrinterColumns: [{name: Size, type: integer, JSONPath: .spec.size}]
  validation:
    openAPIV3Schema:
      type: object
      properties:
        spec: {type: object, properties: {size: {type: integer}}}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: closeds.example.com}
spec:
  group: example.com
  scope: Cluster
  preserveUnknownFields: false
  names: {kind: Closed, plural: closeds}
  versions:
  - {name: v2, served: true, storage: true, subresources: {status: {}}}
  - {name: v1, served: false, storage: false}
  validation:
    openAPIV3Schema: {type: object, properties: {size: {type: integer}}}
  conversion:
    strategy: Webhook
    webhookClientConfig: {service: {namespace: default, name: absent}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata: {name: defaults}
webhooks:
- name: defaults.example.com
  sideEffects: None
  clientConfig: {service: {namespace: default, name: absent}}
  rules: [{apiGroups: [example.com], apiVersions: [v1], resources: [absents], operations: [CREATE]}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
- name: guard.example.com
  sideEffects: NoneOnDryRun
  failurePolicy: Fail
  clientConfig: {service: {namespace: default, name: absent}}
---
apiVersion: apiregistration.k8s.io/v1beta1
kind: APIService
metadata: {name: v1.local.example.com}
spec: {group: local.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10}
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: ClusterRole
metadata: {name: reader}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: User, name: ada}]
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{kind: ServiceAccount, name: reader, namespace: default}]
---
apiVersion: scheduling.k8s.io/v1beta1
kind: PriorityClass
metadata: {name: urgent}
value: 1000
---
apiVersion: coordination.k8s.io/v1beta1
kind: Lease
metadata: {name: leader}
spec: {holderIdentity: a, leaseDurationSeconds: 15}
---
apiVersion: storage.k8s.io/v1beta1
kind: StorageClass
metadata: {name: fast}
provisioner: example.com/fast
---
apiVersion: storage.k8s.io/v1beta1
kind: VolumeAttachment
metadata: {name: disk}
spec: {attacher: fast.example.com, nodeName: a, source: {persistentVolumeName: disk}}
---
apiVersion: storage.k8s.io/v1beta1
kind: CSINode
metadata: {name: a}
spec: {drivers: [{name: fast.example.com, nodeID: a}]}
---
apiVersion: storage.k8s.io/v1beta1
kind: CSIDriver
metadata: {name: fast.example.com}
spec: {}
---
apiVersion: certificates.k8s.io/v1beta1
kind: CertificateSigningRequest
metadata: {name: ada}
spec:
  signerName: example.com/signer
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RFlXUmhNQ293QlFZREsyVndBeUVBMGd3ZmZGTGhuSHNQbnQ3QgpFQXNJYlh3QWJGTENDUk9IU0RXcUt0dHJZaytnQURBRkJnTXJaWEFEUVFEWTZaNWE1R2lvT3B1d0p0SFVmNzR1CmZ3aDYzYjdDd2FSZDRIbzhKTEdsbWJSdkdHSGwvZWtsbHhoTmYwd1lodmpFM29mdjZ4RTRLeHladHc1Mk9FWU0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: 0 0 * * *
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: empty}
spec: {minAvailable: 1, selector: {}}
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: absent}
spec: {minAvailable: 1}
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: all}
spec:
  minAvailable: 1
  selector: {matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: DoesNotExist}]}
---
apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata: {name: web}
addressType: IPv4
ports: [{port: 80}]
endpoints:
- addresses: [192.0.2.1]
  topology: {kubernetes.io/hostname: a, topology.kubernetes.io/zone: west}
---
apiVersion: events.k8s.io/v1beta1
kind: Event
metadata: {name: started}
eventTime: "2021-01-01T00:00:00.000000Z"
type: Normal
action: Start
reason: Started
reportingController: example.com/a
reportingInstance: a
regarding: {kind: Pod, namespace: default, name: a}
---
apiVersion: node.k8s.io/v1beta1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 9
  metrics:
  - {type: Resource, resource: {name: cpu, targetAverageUtilization: 50}}
  - {type: Resource, resource: {name: memory, targetAverageValue: 1Gi}}
  - {type: Pods, pods: {metricName: a, selector: {matchLabels: {a: b}}, targetAverageValue: 1k}}
  - {type: Object, object: {metricName: b, target: {kind: Service, name: web}, targetValue: "5"}}
  - {type: Object, object: {metricName: c, target: {kind: Service, name: web}, targetValue: "1", averageValue: "2"}}
  - {type: External, external: {metricName: d, metricSelector: {matchLabels: {a: b}}, targetValue: "3"}}
  - {type: External, external: {metricName: e, targetAverageValue: "4"}}

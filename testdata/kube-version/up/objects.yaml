# Written for 1.14.
apiVersion: extensions/v1beta1 # the oldest
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2

  template:
    metadata:
      labels:
        app: web
      annotations:
        seccomp.security.alpha.kubernetes.io/pod: docker/default
    spec:
      containers:
      - name: scheduler
        image: example.com/kube-scheduler:v1.34.0
        args:
        - --feature-gates=TTLAfterFinished=true,ContextualLogging=true # two gates
        - --leader-elect-resource-lock=endpointsleases
        - --kubeconfig=/etc/scheduler.conf
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: web
spec:
  # When no rule matches.
  backend: {serviceName: sorry, servicePort: http}
  rules:
  - host: web.example.com
    http:
      paths:
      - path: /
        backend:
          # The front end.
          serviceName: web
          servicePort: 80 # plain HTTP
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}
  maxReplicas: 9
  metrics:
  - type: Object
    object:
      # What is measured.
      target: {apiVersion: extensions/v1beta1, kind: Ingress, name: web}
      metricName: requests # per second
      # Measured under load.
      targetValue: 2k
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  # The only one so far.
  version: v1
  names: {kind: Widget, plural: widgets}
  # Only what must be right.
  validation:
    openAPIV3Schema:
      properties:
        spec:
          properties:
            port: # a name or a number
              anyOf:
              - type: string
              - type: integer
            parts:
              type: array
              items:
                properties:
                  name: {type: string}
                oneOf:
                - required: [name]
                - properties:
                    count: {minimum: 1}
                  required: [count]
            extra: {type: object, additionalProperties: true}
            tags: {type: array}
  additionalPrinterColumns:
  - name: Port
    type: string
    JSONPath: .spec.port # as given
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: nothing
spec:
  minAvailable: 1
  selector: {} # no pods
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata:
  name: deployer
rules:
- apiGroups: [extensions]
  resources: [deployments, ingresses]
  verbs: [get, update]
---
apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaimTemplate
metadata:
  name: gpus
spec:
  spec:
    devices:
      requests:
      - name: gpu
        # From the vendor's driver.
        deviceClassName: gpu.example.com
        count: 2 # a pair

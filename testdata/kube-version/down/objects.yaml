# Written for 1.34.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      os: {name: linux}
      hostUsers: true
      securityContext:
        runAsNonRoot: true
        appArmorProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
      - maxSkew: 1 # evenly
        minDomains: 3
        nodeTaintsPolicy: Honor
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
      containers:
      - name: web
        image: example.com/web:1
        resizePolicy:
        - {resourceName: cpu, restartPolicy: NotRequired}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels: {app: agent}
  updateStrategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - {name: agent, image: example.com/agent:1}
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports:
  - port: 80
  trafficDistribution: PreferClose
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 9
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 1
  selector: {}
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata:
  name: web
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 5 # a small share
    lendablePercent: 50
    limitResponse: {type: Reject}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata:
  name: fast
storageClassName: fast
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - name: v1
    served: true
    storage: true
    selectableFields:
    - jsonPath: .colour
    schema:
      openAPIV3Schema:
        type: object
        properties:
          colour:
            type: string
            x-kubernetes-validations:
            - rule: self == oldSelf

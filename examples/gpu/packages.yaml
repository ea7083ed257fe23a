# Every cluster gets its network: the scheduler's view of it, and its rails.
apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata:
  name: fabric
spec:
  upstream: {repo: blueprints, package: fabric, workspaceName: v1}
  targets:
  - repositorySelector: {}
    template:
      injectors:
      - nameExpr: repository.name
---
# Every cluster runs the training job.
apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata:
  name: training
spec:
  upstream: {repo: blueprints, package: training, workspaceName: v1}
  targets:
  - repositorySelector: {}
---
# Every cluster serves the model.
apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata:
  name: inference
spec:
  upstream: {repo: blueprints, package: inference, workspaceName: v1}
  targets:
  - repositorySelector: {}
---
# Each scheduler has its own kinds of queue.
apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata:
  name: queues
spec:
  upstream: {repo: blueprints, package: queues, workspaceName: v1}
  targets:
  - repositorySelector: {matchLabels: {scheduler: kueue}}
---
apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata:
  name: volcano-queue
spec:
  upstream: {repo: blueprints, package: volcano-queue, workspaceName: v1}
  targets:
  - repositorySelector: {matchLabels: {scheduler: volcano}}
---
# On AWS, a node group needs tags to scale up from zero.
apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata:
  name: node-groups
spec:
  upstream: {repo: blueprints, package: node-groups, workspaceName: v1}
  targets:
  - repositorySelector: {matchLabels: {cloud: aws}}

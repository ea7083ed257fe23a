---
apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata: {name: db}
spec:
  upstream: {repo: blueprints, package: db, workspaceName: main}
  downstream: {repo: edge01, package: db}
---
apiVersion: config.porch.kpt.dev/v1alpha1
kind: PackageVariant
metadata: {name: web}
spec:
  upstream: {repo: blueprints, package: web, workspaceName: main}
  downstream: {repo: edge01, package: web}

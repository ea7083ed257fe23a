apiVersion: specialize.krm/v1alpha1
kind: Patch
metadata: {name: lab}
spec:
  patches:
  - target: {kind: Deployment, name: w.*}
    patch: |
      - {op: replace, path: /spec/replicas, value: 3}
  - stage: after
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: app, image: "app:2"}]}}}

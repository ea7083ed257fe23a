apiVersion: fn.kpt.dev/v1alpha1
kind: RenderHelmChart
metadata:
  name: cache
  annotations:
    config.kubernetes.io/local-config: "true"
helmCharts:
- chartArgs:
    name: cache
    version: 1.2.0
  templateOptions:
    releaseName: front
    namespace: shop
    values:
      valuesFiles: [production.yaml]
      valuesInline:
        size: 2

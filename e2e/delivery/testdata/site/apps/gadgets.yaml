# This comes after the operator only because it uses its CRD.
apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: gadgets}
spec:
  namespace: gadgets
  objects:
  - {apiVersion: example.com/v1, kind: Widget, metadata: {name: widget}, spec: {version: v1}}

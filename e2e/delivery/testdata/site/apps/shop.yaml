apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: shop}
spec:
  after: [gadgets]
  helmValues: {tag: v1}

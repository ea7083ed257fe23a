apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: operator}
spec:
  namespace: operator

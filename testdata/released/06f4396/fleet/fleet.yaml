# The settings of every `specialize fleet` run on this folder. Others that fleets often store are scope and output.
apiVersion: specialize.krm/v1alpha1
kind: Fleet
metadata:
  name: settings
  annotations:
    specialize.krm/default: "true"
spec:
  maxPeers: 250

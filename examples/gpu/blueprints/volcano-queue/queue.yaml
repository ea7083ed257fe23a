apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata:
  name: gpus
spec:
  weight: 1
  capability:
    nvidia.com/gpu: 0 # kpt-set: ${quota}

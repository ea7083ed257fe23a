apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  name: pretrain-jobset
  namespace: ml
  annotations:
    specialize.krm/placement-for: JobSet/pretrain
spec:
  minMember: 4
  networkTopology:
    mode: hard
    highestTierAllowed: 2

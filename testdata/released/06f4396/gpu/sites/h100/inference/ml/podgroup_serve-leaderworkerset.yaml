apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  name: serve-leaderworkerset
  namespace: ml
  annotations:
    specialize.krm/placement-for: LeaderWorkerSet/serve
spec:
  minMember: 2
  subGroupPolicy:
  - name: group
    subGroupSize: 2
    labelSelector:
      matchLabels:
        leaderworkerset.sigs.k8s.io/name: serve
    matchLabelKeys:
    - leaderworkerset.sigs.k8s.io/group-key
    networkTopology:
      mode: hard
      highestTierAllowed: 1

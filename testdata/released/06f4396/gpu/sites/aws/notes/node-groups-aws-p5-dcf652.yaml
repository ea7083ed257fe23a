apiVersion: specialize.krm/v1alpha1
kind: NodeGroupTags
metadata:
  name: aws-p5-dcf652
  annotations:
    config.kubernetes.io/local-config: "true"
    specialize.krm/node-group: p5
    specialize.krm/note-of: node-groups
spec:
  cloud: aws
  group: p5
  tags:
    k8s.io/cluster-autoscaler/node-template/label/eks.amazonaws.com/nodegroup: p5
    k8s.io/cluster-autoscaler/node-template/label/kubernetes.io/os: linux
    k8s.io/cluster-autoscaler/node-template/label/node.kubernetes.io/instance-type: p5.48xlarge
    k8s.io/cluster-autoscaler/node-template/label/topology.kubernetes.io/zone: us-east-1a
    k8s.io/cluster-autoscaler/node-template/resources/cpu: "190"
    k8s.io/cluster-autoscaler/node-template/resources/memory: 1950Gi
    k8s.io/cluster-autoscaler/node-template/resources/nvidia.com/gpu: "8"
    k8s.io/cluster-autoscaler/node-template/resources/pods: "110"
    k8s.io/cluster-autoscaler/node-template/taint/nvidia.com/gpu: present:NoSchedule

# What holds everywhere.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: all
spec:
  values:
    kube-version.target: "1.34"
    hypernode.scheduler: ${cluster.labels.scheduler}
    hypernode.queue: gpus
    rails.network: rdma
---
# A GB200 node has four GPUs, and NVLink to the other nodes of its rack.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: gb200
spec:
  clusterSelector:
    matchLabels: {gpu: gb200}
  values:
    gpus: 4
    hypernode.gpusPerNode: 4
    mnnvl.enabled: true
    quota: 32
---
# An H100 node has eight GPUs, and NVLink only among them.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: h100-nodes
spec:
  clusterSelector:
    matchLabels: {gpu: h100}
  values:
    gpus: 8
    hypernode.gpusPerNode: 8
    mnnvl.enabled: false
    quota: 192
---
# The switches come from the capture, and the NVLink domains from the Nodes.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: nvl72
spec:
  clusters: [nvl72]
  values:
    hypernode.source: ibnetdiscover
    hypernode.data: "@fabric.out"
    hypernode.nodes: "@nodes.yaml"
    rails.count: 4
    rails.link: infiniband
---
# This cluster used to run Slurm, whose description of the switches still holds.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: h100
spec:
  clusters: [h100]
  values:
    kube-version.target: "1.32"
    hypernode.source: slurm
    hypernode.data: "@topology.conf"
    rails.count: 8
    rails.link: roce
---
# A cloud writes its network into the labels of the Nodes, and attaches pods in its own way.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: aws
spec:
  clusters: [aws]
  values:
    kube-version.target: "1.32"
    hypernode.preset: aws
    hypernode.data: "@nodes.yaml"
    node-template.data: "@nodes.yaml"
    quota: 48
---
# Here the NVLink domains are the lowest level.
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata:
  name: gcp
spec:
  clusters: [gcp]
  values:
    hypernode.levels: cloud.google.com/gce-topology-block,cloud.google.com/gce-topology-subblock,clique
    hypernode.data: "@nodes.yaml"
    quota: 24

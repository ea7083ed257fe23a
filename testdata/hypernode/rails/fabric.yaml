apiVersion: v1
kind: ConfigMap
metadata:
  name: fabric
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  topology.conf: |
    SwitchName=rail-a Nodes=gpu-[08-10]
    SwitchName=rail-b Nodes=gpu-[08-09]
    SwitchName=Leaf_2 Nodes=gpu-11
    SwitchName=spine1 Switches=rail-a,Leaf_2
    SwitchName=spine2 Switches=rail-b,Leaf_2

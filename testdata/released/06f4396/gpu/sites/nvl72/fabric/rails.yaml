apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail0
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.129.0.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovIBNetwork
metadata:
  name: rail0
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail0
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail0"}'
  linkState: enable
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail1
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.129.16.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovIBNetwork
metadata:
  name: rail1
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail1
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail1"}'
  linkState: enable
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail2
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.129.32.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovIBNetwork
metadata:
  name: rail2
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail2
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail2"}'
  linkState: enable
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail3
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.129.48.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovIBNetwork
metadata:
  name: rail3
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail3
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail3"}'
  linkState: enable

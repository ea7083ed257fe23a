apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail0
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.128.0.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetwork
metadata:
  name: rail0
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail0
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail0"}'
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail1
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.128.16.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetwork
metadata:
  name: rail1
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail1
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail1"}'
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail2
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.128.32.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetwork
metadata:
  name: rail2
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail2
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail2"}'
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail3
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.128.48.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetwork
metadata:
  name: rail3
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail3
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail3"}'
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail4
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.128.64.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetwork
metadata:
  name: rail4
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail4
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail4"}'
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail5
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.128.80.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetwork
metadata:
  name: rail5
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail5
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail5"}'
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail6
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.128.96.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetwork
metadata:
  name: rail6
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail6
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail6"}'
---
apiVersion: nv-ipam.nvidia.com/v1alpha1
kind: IPPool
metadata:
  name: rail7
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  subnet: 10.128.112.0/20
  perNodeBlockSize: 8
---
apiVersion: sriovnetwork.openshift.io/v1
kind: SriovNetwork
metadata:
  name: rail7
  namespace: nvidia-network-operator
  annotations:
    specialize.krm/rail-of: rdma
spec:
  resourceName: rail7
  networkNamespace: default
  ipam: '{"type":"nv-ipam","poolName":"rail7"}'

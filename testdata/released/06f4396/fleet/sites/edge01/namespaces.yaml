apiVersion: v1
kind: Namespace
metadata:
  name: user-plane
  labels:
    pod-security.kubernetes.io/enforce: privileged

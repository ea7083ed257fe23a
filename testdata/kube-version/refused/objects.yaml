apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: restricted
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: guard
webhooks:
- name: guard.example.com
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  template:
    spec:
      hostUsers: false
      initContainers:
      - {name: proxy, restartPolicy: Always}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  name: gpu

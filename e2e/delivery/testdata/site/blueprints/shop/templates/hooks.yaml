apiVersion: v1
kind: ServiceAccount
metadata:
  name: hooks
  annotations: {helm.sh/hook: "pre-install,pre-upgrade,post-install,post-upgrade", helm.sh/hook-weight: "-5"}
{{- range $name, $events := dict "migrate" "pre-install,pre-upgrade" "notify" "post-install,post-upgrade" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  annotations: {helm.sh/hook: "{{ $events }}", helm.sh/hook-delete-policy: hook-succeeded}
spec:
  ttlSecondsAfterFinished: 0
  template:
    spec:
      serviceAccountName: hooks
      restartPolicy: Never
      containers: [{name: hook, image: "shop:{{ $.Values.tag }}"}]
{{- end }}

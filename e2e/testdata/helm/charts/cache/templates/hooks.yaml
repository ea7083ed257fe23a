{{- range $name, $hook := dict "migrate" "pre-install,pre-upgrade" "wipe" "pre-delete" "probe" "test" }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace }}
  annotations:
    helm.sh/hook: {{ $hook }}
spec:
  containers:
  - {name: main, image: example.org/cache-tools}
{{- end }}

apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  upf.yaml: |
    logLevel: {{ .Values.logLevel }}
    subscribers: {{ .Values.subscribers }}
    {{- range $name, $network := .Values.networks }}
    {{ $name }}: {{ splitList "/" $network.address | first }}
    {{- end }}

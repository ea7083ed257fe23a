apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  smf.yaml: |
    logLevel: {{ .Values.logLevel }}
    listen: {{ .Values.listen }}
    upfs:
    {{- range .Values.upfs }}
    - {name: {{ .name }}, address: {{ .address }}, subscribers: {{ .subscribers }}}
    {{- end }}

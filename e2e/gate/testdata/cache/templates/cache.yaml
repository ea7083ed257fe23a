apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas | toJson }}
  selector:
    matchLabels:
      component: {{ .Values.component | toJson }}
  template:
    metadata:
      labels:
        component: {{ .Values.component | toJson }}
    spec:
      containers:
      - name: cache
        image: {{ .Values.image | toJson }}
        env:
        - name: LOG_LEVEL
          value: {{ .Values.logLevel | toJson }}
        ports:
        - containerPort: {{ .Values.port | toJson }}
{{- if .Values.persistence.enabled }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}
spec:
  accessModes: [{{ .Values.persistence.accessMode | toJson }}]
  resources:
    requests:
      storage: {{ .Values.persistence.size | toJson }}
{{- end }}
{{- if .Values.warmUp.enabled }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}-warm-up
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example/warm-up:1
        args: [{{ .Values.warmUp.keys | toJson }}]
{{- end }}
{{- if .Values.license.enabled }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-license
  annotations:
    helm.sh/resource-policy: keep
{{- end }}

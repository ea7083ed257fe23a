apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  strategy:
    type: Recreate # two pods cannot share an address
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
      annotations:
        checksum/config: {{ include (print .Template.BasePath "/config.yaml") . | sha256sum }}
        k8s.v1.cni.cncf.io/networks: {{ .Release.Name }}-n3@n3, {{ .Release.Name }}-n4@n4, {{ .Release.Name }}-n6@n6
    spec:
      containers:
      - name: upf
        image: {{ .Values.image }}:{{ .Chart.AppVersion }}
        resources: {{- toYaml .Values.resources | nindent 10 }}
        volumeMounts:
        - {name: config, mountPath: /etc/upf}
      volumes:
      - name: config
        configMap: {name: {{ .Release.Name }}}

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
        k8s.v1.cni.cncf.io/networks: {{ quote .Values.network }}
    spec:
      containers:
      - name: smf
        image: {{ .Values.image }}:{{ .Chart.AppVersion }}
        resources: {{- toYaml .Values.resources | nindent 10 }}
        volumeMounts:
        - {name: config, mountPath: /etc/smf}
      volumes:
      - name: config
        configMap: {name: {{ .Release.Name }}}

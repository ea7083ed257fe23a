{{- range $name, $network := .Values.networks }}
---
apiVersion: k8s.cni.cncf.io/v1
kind: NetworkAttachmentDefinition
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
spec:
  config: |
    {
      "cniVersion": "0.3.1",
      "type": "macvlan",
      "master": {{ quote $network.master }},
      "ipam": {
        "type": "static",
        "addresses": [{"address": {{ quote $network.address }}}],
        "routes": [{"dst": {{ quote $network.route }}, "gw": {{ quote $network.gateway }}}]
      }
    }
{{- end }}

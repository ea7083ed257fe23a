apiVersion: fn.kpt.dev/v1alpha1
kind: GenConfigMap
metadata:
  name: database
configMapMetadata:
  namespace: shop
params:
  host: db.example.com
  port: "5432"
data:
- key: url
  type: gotmpl
  value: postgres://{{.host}}:{{.port}}{{if .options}}?{{.options}}{{end}}
- key: pool
  type: literal
  value: "10"

apiVersion: fn.kpt.dev/v1alpha1
kind: ApplyReplacements
metadata:
  name: hosts
replacements:
- source:
    kind: Service
  targets:
  - select:
      kind: ConfigMap
    fieldPaths:
    - data.compact\.json.database.host
    - data.[pretty.json].database.host
    - data.[app.yaml].databases.[name=main].host
    - data.[notes.txt].host

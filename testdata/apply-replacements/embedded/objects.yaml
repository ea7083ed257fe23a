apiVersion: v1
kind: Service
metadata:
  name: db-edge01
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: app
data:
  compact.json: '{"zone":"a","database":{"host":"db"}}'
  pretty.json: |
    {
        "zone": "a",
        "database": {
            "host": "db"
        }
    }
  app.yaml: |
    # Where the data is.
    databases:
      - name: main
        host: db  # set for each site

      - name: archive
        host: tape
  notes.txt: "not: [yaml"

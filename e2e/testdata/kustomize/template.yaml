---
# An object, but here only text.
apiVersion: v1
kind:   Pod
metadata: {name: worker}

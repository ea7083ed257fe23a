apiVersion: v1
kind: ServiceAccount
metadata: {name: shared, namespace: shop}

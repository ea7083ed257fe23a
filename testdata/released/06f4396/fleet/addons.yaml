# Every cluster runs the log agent.
apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata:
  name: log-agent
spec:
  upstream: {repo: blueprints, package: log-agent, workspaceName: v1}
  targets:
  - repositorySelector: {}

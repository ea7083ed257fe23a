# This site carries a stadium.
resources:
  requests: {cpu: "4"}

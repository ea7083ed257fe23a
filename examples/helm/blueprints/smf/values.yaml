image: registry.example/5g/smf
logLevel: info
resources:
  requests: {cpu: 500m, memory: 256Mi}
# The name of a NetworkAttachmentDefinition for N4, and the address that it gives.
network: ""
listen: 0.0.0.0
# Each has a name, an address and its subscribers' prefix.
upfs: []

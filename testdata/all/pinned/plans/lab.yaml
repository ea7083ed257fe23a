apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata: {name: lab}
spec:
  cluster: lab
  vlans:
    2: {reserved: true} # the management network
  networks:
    core:
      subnets:
        10.1.9.0/24:
          leases:
            10.1.9.50/24: {holder: upf/n4} # the firewall knows this one

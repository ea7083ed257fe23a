image: registry.example/5g/upf
logLevel: info
resources:
  requests: {cpu: "1", memory: 512Mi}
subscribers: 10.60.0.0/16
networks:
  n3: {master: eth0, address: 192.168.3.10/24, gateway: 192.168.3.1, route: 10.3.0.0/16}
  n4: {master: eth0, address: 192.168.4.10/24, gateway: 192.168.4.1, route: 10.4.0.0/16}
  n6: {master: eth0, address: 192.168.6.10/24, gateway: 192.168.6.1, route: 10.6.0.0/16}

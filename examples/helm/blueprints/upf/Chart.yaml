apiVersion: v2
name: upf
description: A user plane function with three networks
version: 1.0.0
appVersion: 3.4.0

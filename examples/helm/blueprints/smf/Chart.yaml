apiVersion: v2
name: smf
description: A session management function that steers some UPFs
version: 1.0.0
appVersion: 3.4.0

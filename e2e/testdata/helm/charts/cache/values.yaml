size: 1
password: ""

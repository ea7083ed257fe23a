size: 9
password: from-file

# Not an object.
requests: 010

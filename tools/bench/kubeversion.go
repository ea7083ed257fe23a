package main

import (
	"fmt"
	"strings"
)

const oldDeploymentItem = `- apiVersion: extensions/v1beta1
  kind: Deployment
  metadata:
    name: shop-%[1]d
    namespace: retail
    annotations:
      internal.config.kubernetes.io/path: shop-%[1]d.yaml
  spec:
    replicas: 2
    template:
      metadata:
        labels:
          app.kubernetes.io/name: shop-%[1]d
      spec:
        serviceAccountName: shop
        containers:
        - name: shop
          image: example.com/retail/shop:1.4
          args: [--listen, ":8080", --catalogue, /data/catalogue]
          ports:
          - containerPort: 8080
          readinessProbe:
            httpGet: {path: /ready, port: 8080}
          resources:
            requests:
              cpu: 250m
              memory: 512Mi
        - name: metrics
          image: example.com/retail/metrics:1.0
`

// benchKubeVersion converts every item, and writes out its selector, its labels and four defaults.
func benchKubeVersion(b *bench) error {
	var list strings.Builder
	list.WriteString("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n")
	for i := range 10_000 {
		fmt.Fprintf(&list, oldDeploymentItem, i)
	}
	return b.filterRow("kube-version, 10,000 old Deployments", list.String(), "kube-version", "--", "target=1.34")
}

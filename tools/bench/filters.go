package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/specialize/specialize/functions"
)

// application is three ordinary items, of about 800 bytes each with kpt's annotations.
const application = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-%[1]d
  namespace: retail
  labels:
    app.kubernetes.io/name: shop-%[1]d
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: shop-%[1]d
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shop-%[1]d
    spec:
      containers:
      - name: shop
        image: example.com/retail/shop:1.4
        args: [--listen, ":8080", --catalogue, /data/catalogue]
        ports:
        - containerPort: 8080
        resources:
          requests:
            cpu: 250m
            memory: 512Mi
---
apiVersion: v1
kind: Service
metadata:
  name: shop-%[1]d
  namespace: retail
  labels:
    app.kubernetes.io/name: shop-%[1]d
spec:
  selector:
    app.kubernetes.io/name: shop-%[1]d
  ports:
  - name: http
    port: 80
    targetPort: 8080
  - name: metrics
    port: 9090
    targetPort: 9090
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-%[1]d
  namespace: retail
  labels:
    app.kubernetes.io/name: shop-%[1]d
data:
  currency: EUR
  catalogue: /data/catalogue
  shop.properties: |
    checkout.timeout=30s
    search.page-size=50
    recommendations.enabled=true
`

const labelEverything = `apiVersion: fn.kpt.dev/v1alpha1
kind: ApplyReplacements
metadata: {name: label}
replacements:
- source: {kind: WorkloadCluster, name: edge01, fieldPath: metadata.labels.region}
  targets:
  - select: {namespace: retail}
    fieldPaths: [metadata.labels.region]
    options: {create: true}
`

// benchFilters runs every function on the example fleet, with 10,000 ordinary items beside it. set-namespace and
// apply-replacements edit each of them, and kube-version checks each.
func benchFilters(b *bench) error {
	args := map[string][]string{
		"set-namespace":      {"--", "namespace=shops"},
		"apply-replacements": {"--fn-config", "label.yaml"},
		"apply-setters":      {"--", "replicas=3"},
		"set-labels":         {"--", "tier=edge"},
		"set-annotations":    {"--", "owner=shops"},
		"set-image":          {"--", "name=.*", "newTag=v2"},
		"search-replace":     {"--", "by-path=spec.replicas", "by-value-regex=.", "put-value=3"},
		"starlark":           {"--", "source=for r in ctx.resource_list['items']: r['metadata']['annotations']['owner'] = 'shops'"},
		"upsert-resource":    {"--fn-config", "label.yaml"},
		"gen-configmap":      {"--fn-config", "generator.yaml"},
		"kube-version":       {"--", "target=1.34"},
		"mnnvl":              {"--", "enabled=true", "dialect=group"},
		"hypernode":          {"--", "source=slurm", "data=SwitchName=leaf Nodes=gpu[01-16]"},
		"fleet":              {"--", "output=packages", "prune=true"},
		"bootstrap":          {"--", "gitURL=https://git.example.com/fleet.git"},
	}
	err := errors.Join(os.CopyFS(b.path("fleet"), os.DirFS("examples/fleet")), b.write("label.yaml", labelEverything),
		b.write("generator.yaml", "{apiVersion: fn.kpt.dev/v1alpha1, kind: GenConfigMap, metadata: {name: shops}, data: [{key: a, value: b}]}"))
	for i := range 10_000 / strings.Count(application, "\nkind:") {
		err = errors.Join(err, b.write(fmt.Sprintf("fleet/shops/%d.yaml", i), fmt.Sprintf(application, i)))
	}
	if err != nil {
		return err
	}
	if _, err := b.once(job{args: []string{"nf-topology", "fleet"}}); err != nil { // for those that read its output
		return err
	}
	list, err := resourceList(b.path("fleet"))
	if err != nil {
		return err
	}
	for _, f := range functions.List(functions.Extras{}) {
		if err := b.filterRow(f.Name+", 10,000 items", list, append([]string{f.Name}, args[f.Name]...)...); err != nil {
			return err
		}
	}
	return nil
}

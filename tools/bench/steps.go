package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// stepsBlueprint holds the files of a package with three steps. SITE and PROGRAM are filled in.
var stepsBlueprint = map[string]string{
	"Kptfile": `apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: shop
pipeline:
  mutators:
  - exec: PROGRAM apply-setters
    configMap: {site: SITE}
  - exec: PROGRAM starlark
    configPath: limits.yaml
  - exec: PROGRAM set-image
    configMap: {name: example.org/shop, newName: mirror.example.org/shop, newTag: v2}
`,
	"limits.yaml": `apiVersion: fn.kpt.dev/v1alpha1
kind: StarlarkRun
metadata:
  name: limits
  annotations:
    config.kubernetes.io/local-config: "true"
source: |
  load("krmfn.star", "krmfn")
  for r in ctx.resource_list["items"]:
    if krmfn.match_gvk(r, "apps/v1", "Deployment"):
      for container in r["spec"]["template"]["spec"]["containers"]:
        container["resources"] = {"limits": {"memory": "256Mi"}}
`,
	"shop.yaml": `apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
        site: example # kpt-set: ${site}
    spec:
      containers:
      - name: shop
        image: example.org/shop:v1
        ports:
        - containerPort: 8080
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector:
    app: shop
  ports:
  - port: 80
    targetPort: 8080
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
data:
  url: https://example.shop.example.org # kpt-set: https://${site}.shop.example.org
`,
}

// benchSteps renders 100 sites that each have a value of their own. We run the steps in one process, and kpt starts each
// as a program.
func benchSteps(b *bench) error {
	const sites, runs = 100, 3
	fresh := func() error {
		err := errors.Join(os.RemoveAll(b.path("sites")), b.write("sites/Kptfile", "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: sites\n"))
		for i := range sites {
			site := fmt.Sprintf("edge%03d", i)
			fill := strings.NewReplacer("SITE", site, "PROGRAM", filepath.Join(b.bin, "specialize"))
			for name, text := range stepsBlueprint {
				err = errors.Join(err, b.write("sites/"+site+"/"+name, fill.Replace(text)))
			}
		}
		return err
	}
	render := func(j job) func() (cost, error) {
		return func() (cost, error) {
			j.prepare = fresh
			c, err := b.once(j)
			if err == nil {
				err = b.checkRendered(fmt.Sprintf("edge%03d", sites-1))
			}
			return c, err
		}
	}
	ours, theirs, err := inTurns(runs,
		render(job{args: []string{"render", "sites"}}),
		render(job{program: b.kpt, args: []string{"fn", "render", "--allow-exec", "sites"}}))
	if err != nil {
		return err
	}
	row("kpt fn render, three steps as programs, 100 sites", theirs, "")
	row("render, the same steps built in", ours, fmt.Sprintf("%.0fx less CPU; target: 10x", theirs.cpu.Seconds()/ours.cpu.Seconds()))
	return nil
}

// checkRendered makes sure that all three steps have done their work.
func (b *bench) checkRendered(site string) error {
	text, err := os.ReadFile(b.path("sites/" + site + "/shop.yaml"))
	for _, want := range []string{"site: " + site, "memory: 256Mi", "mirror.example.org/shop:v2"} {
		if err == nil && !strings.Contains(string(text), want) {
			err = fmt.Errorf("%s was rendered without %q", site, want)
		}
	}
	return err
}

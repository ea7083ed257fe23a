package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// upfValues has the places for each interface's link, length and gateway, for the pool, and then for each address.
const upfValues = `{global: {n3network: %s, n4network: %s, n6network: %s, uesubnet: %q},
      upf: {n3if: {ipAddress: %q}, n4if: {ipAddress: %q}, n6if: {ipAddress: %q}, configuration: {dnnList: [{dnn: internet, cidr: %[4]q, natifname: n6}]}}}`

const upfNetwork = `{type: macvlan, masterIf: %q, cidr: %q, gatewayIP: %q}`

// ingressValues has the place for the site's name.
const ingressValues = `{controller: {podLabels: {site: %[1]q}, config: {server-name: %[1]q}, service: {annotations: {example.org/site: %[1]q}}}}`

const chartApps = `apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: upf}
spec:
  blueprint: free5gc-upf
  interfaces:
    n3: {network: vpc-ran}
    n4: {network: vpc-internal}
    n6: {network: vpc-internet}
  pools:
    ue: {network: vpc-internet, prefixLength: 20}
  helmValues: %s
---
apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: metallb}
spec: {namespace: metallb-system}
---
apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: ingress-nginx}
spec:
  helmValues: %s
`

const changedValue = `apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: busy}
spec: {clusters: [edge00007], packages: [ingress-nginx], helmValues: {controller: {replicaCount: 3}}}
`

// benchCharts gives each site three public charts, of which the UPF and ingress-nginx differ on every site.
func benchCharts(b *bench) error {
	const sites, runs = 1000, 3
	tenth, err := b.chartFleet(sites / 10)
	if err != nil {
		return err
	}
	whole, err := b.chartFleet(sites)
	if err != nil {
		return err
	}
	small, first, err := inTurns(runs, b.run(tenth.job), b.run(whole.job))
	if err != nil {
		return err
	}
	whole.prepare, whole.isCached = nil, true
	for _, change := range []struct{ work, file, text string }{
		{"with one site more", "added.yaml", fmt.Sprintf(fleetCluster, "added", "edge", 0)},
		{"with one site's value changed", "busy.yaml", changedValue},
	} {
		if err := b.write(whole.made+"/"+change.file, change.text); err != nil {
			return err
		}
		next, err := b.once(whole.job)
		if err != nil {
			return err
		}
		row("1,000 sites of charts, "+change.work, next, fmt.Sprintf("%.2fx the CPU of the first run; target: 0.2x", next.cpu.Seconds()/first.cpu.Seconds()))
	}
	peer, err := b.helmfileFor(sites)
	if err != nil {
		return err
	}
	floor, err := b.engineFor(sites)
	if err != nil {
		return err
	}
	row("helmfile template, 1,000 sites", peer, "")
	row("Helm's engine alone, 1,000 sites", floor, "")
	row("1,000 sites of charts, first run", first, fmt.Sprintf("%.1fx less CPU than helmfile, %.1fx the engine's, %.1fx that of 100 sites; target: 10x, 768 MiB, 12x",
		peer.cpu.Seconds()/first.cpu.Seconds(), first.cpu.Seconds()/floor.cpu.Seconds(), first.cpu.Seconds()/small.cpu.Seconds()))
	return nil
}

func (b *bench) chartFleet(sites int) (fleetRun, error) {
	run := fleetRun{inputs: fmt.Sprint("charts-", sites), made: fmt.Sprint("charts-", sites, "-made")}
	run.args = []string{"fleet", run.made}
	run.prepare = func() error { return b.copy(run.inputs, run.made) }
	var clusters strings.Builder
	for i := range sites {
		fmt.Fprintf(&clusters, fleetCluster, fmt.Sprintf("edge%05d", i), "edge", i/regionSize)
	}
	network := func(name string) string {
		field := "${interfaces." + name + "."
		return fmt.Sprintf(upfNetwork, field+"link}", field+"prefixLength}", field+"gateway}")
	}
	upf := fmt.Sprintf(upfValues, network("n3"), network("n4"), network("n6"), "${pools.ue.prefix}", "${interfaces.n3.ip}", "${interfaces.n4.ip}", "${interfaces.n6.ip}")
	err := errors.Join(
		b.write(run.inputs+"/Kptfile", "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: fleet}\n"),
		b.write(run.inputs+"/networks.yaml", wideNetworks), b.write(run.inputs+"/clusters.yaml", clusters.String()),
		b.write(run.inputs+"/apps.yaml", fmt.Sprintf(chartApps, upf, fmt.Sprintf(ingressValues, "${cluster.name}"))),
	)
	for _, chart := range []string{"free5gc-upf", "metallb", "ingress-nginx"} {
		err = errors.Join(err, os.CopyFS(b.path(run.inputs+"/blueprints/"+chart), os.DirFS(filepath.Join(b.corpus, "charts", chart))))
	}
	return run, err
}

// writeValues writes the values of a site as someone without a ledger keeps them, and returns the two files.
func (b *bench) writeValues(site int) (upf, ingress string, err error) {
	var networks, addresses [3]string
	for i := range networks {
		subnet := fmt.Sprintf("10.%d.%d.", 64*i+site/256, site%256)
		networks[i], addresses[i] = fmt.Sprintf(upfNetwork, fmt.Sprint("eth1.", i+2), "24", subnet+"1"), subnet+"2"
	}
	pool := fmt.Sprintf("%d.%d.0.0/20", 128+site/256, site%256)
	upf, ingress = fmt.Sprintf("values/upf-%d.yaml", site), fmt.Sprintf("values/ingress-%d.yaml", site)
	return upf, ingress, errors.Join(
		b.write(upf, fmt.Sprintf(upfValues, networks[0], networks[1], networks[2], pool, addresses[0], addresses[1], addresses[2])),
		b.write(ingress, fmt.Sprintf(ingressValues, fmt.Sprintf("edge%05d", site))),
	)
}

// helmfileFor measures one run of helmfile for a sample of sites, and scales that up.
func (b *bench) helmfileFor(sites int) (cost, error) {
	const sample = 20
	const release = "- {name: %s, namespace: site-%d, chart: ./charts-100/blueprints/%s, values: [%s]}\n"
	releases := "releases:\n"
	for site := range sample {
		upf, ingress, err := b.writeValues(site)
		if err != nil {
			return cost{}, err
		}
		releases += fmt.Sprintf(release, "upf", site, "free5gc-upf", upf)
		releases += fmt.Sprintf(release, "metallb", site, "metallb", "")
		releases += fmt.Sprintf(release, "ingress-nginx", site, "ingress-nginx", ingress)
	}
	if err := b.write("helmfile.yaml", releases); err != nil {
		return cost{}, err
	}
	args := []string{"template", "--helm-binary", b.helm, "--skip-deps", "--include-crds", "--output-dir", b.path("helmfile-output")}
	c, err := b.measure(3, job{program: b.helmfile, args: args, prepare: func() error { return os.RemoveAll(b.path("helmfile-output")) }})
	return c.times(sites / sample), err
}

// engineFor measures Helm's engine on the two charts that differ on every site.
func (b *bench) engineFor(sites int) (cost, error) {
	upfs, ingresses := []string{"charts-100/blueprints/free5gc-upf"}, []string{"charts-100/blueprints/ingress-nginx"}
	for site := range sites {
		upf, ingress, err := b.writeValues(site)
		if err != nil {
			return cost{}, err
		}
		upfs, ingresses = append(upfs, upf), append(ingresses, ingress)
	}
	engine := filepath.Join(b.bin, "engine")
	upf, ingress, err := inTurns(1, b.run(job{program: engine, args: upfs}), b.run(job{program: engine, args: ingresses}))
	return cost{upf.wall + ingress.wall, upf.cpu + ingress.cpu, max(upf.peakMB, ingress.peakMB)}, err
}

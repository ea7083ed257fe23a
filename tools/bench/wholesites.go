package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const addOnSet = `---
apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata: {name: %[1]s}
spec:
  upstream: {repo: catalog, package: %[1]s, workspaceName: v1}
  targets:
  - repositorySelector: {matchLabels: {tier: edge}}
`

const sitePatch = `- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --cluster-resource-namespace=%s
`

const patchOverride = `apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: cert-manager}
spec:
  packages: [cert-manager]
  values: {issuers: issuers}
  patches:
  - target: {kind: Deployment, name: cert-manager}
    patch: %q
`

const siteOverride = `---
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: %[1]s}
spec:
  clusters: [%[1]s]
  values: {issuers: issuers-%[1]s}
`

// benchWholeSites gives each site the stock UPF, six add-ons, and a patch with a value of its own.
func benchWholeSites(b *bench) error {
	const sites, runs = 1000, 3
	bare, err := b.firstRun(sites, "packages")
	if err != nil {
		return err
	}
	whole, err := b.withAddOns(bare, sites)
	if err != nil {
		return err
	}
	without, first, err := inTurns(runs, b.run(bare.job), b.run(whole.job))
	if err != nil {
		return err
	}
	copyAll := job{program: "cp", args: []string{"-r", whole.made + "/sites", "copied"}, prepare: func() error { return os.RemoveAll(b.path("copied")) }}
	copied, err := b.measure(runs, copyAll)
	if err != nil {
		return err
	}
	peer, err := b.kustomizeOneSite(whole.inputs)
	if err != nil {
		return err
	}
	row("fleet, 1,000 sites without add-ons", without, "")
	row("cp -r of 1,000 whole sites", copied, "")
	row("kustomize build of one site's add-ons", peer, "")
	row("fleet, 1,000 whole sites", first, fmt.Sprintf("the add-ons cost %.1fx the wall of cp -r, and %.0fx less CPU than kustomize (the run: %.0fx); target: 2x, 40x, 512 MiB",
		(first.wall-without.wall).Seconds()/copied.wall.Seconds(), sites*peer.cpu.Seconds()/(first.cpu-without.cpu).Seconds(), sites*peer.cpu.Seconds()/first.cpu.Seconds()))

	if _, err := b.once(whole.job); err != nil { // which fills the cache
		return err
	}
	whole.prepare, whole.isCached = nil, true
	again, err := b.measure(runs, whole.job)
	if err != nil {
		return err
	}
	row("  the same again", again, fmt.Sprintf("%.2fx the CPU of the first run; target: 1x, 512 MiB", again.cpu.Seconds()/first.cpu.Seconds()))
	if err := b.write(whole.made+"/added.yaml", fmt.Sprintf(fleetCluster, "added", "edge", 0)); err != nil {
		return err
	}
	more, err := b.once(whole.job)
	if err != nil {
		return err
	}
	row("  with one site more", more, fmt.Sprintf("%.2fx the CPU of the first run; target: 1x, 512 MiB", more.cpu.Seconds()/first.cpu.Seconds()))
	audited, err := b.once(job{args: []string{"audit", whole.made}})
	row("  audit", audited, "")
	return errors.Join(err, os.RemoveAll(b.path("copied")))
}

func (b *bench) run(j job) func() (cost, error) { return func() (cost, error) { return b.once(j) } }

func (b *bench) withAddOns(bare fleetRun, sites int) (fleetRun, error) {
	run := fleetRun{inputs: "whole", made: "whole-made"}
	run.args = []string{"fleet", run.made, "--", "scope=region"}
	run.prepare = func() error { return b.copy(run.inputs, run.made) }
	corpus := filepath.Join(b.corpus, "nephio", "addons")
	addOns, err := os.ReadDir(corpus)
	err = errors.Join(err, b.copy(bare.inputs, run.inputs))
	var sets, overrides strings.Builder
	for _, addOn := range addOns {
		fmt.Fprintf(&sets, addOnSet, addOn.Name())
		err = errors.Join(err, os.CopyFS(b.path(run.inputs+"/blueprints/"+addOn.Name()), os.DirFS(filepath.Join(corpus, addOn.Name()))))
	}
	fmt.Fprintf(&overrides, patchOverride, fmt.Sprintf(sitePatch, "${issuers}"))
	for i := range sites {
		fmt.Fprintf(&overrides, siteOverride, fmt.Sprintf("edge%05d", i))
	}
	return run, errors.Join(err, b.write(run.inputs+"/addons.yaml", sets.String()), b.write(run.inputs+"/overrides.yaml", overrides.String()))
}

// kustomizeOneSite measures the overlay that gives a site the same add-ons and the same patch. It is the median of a
// sample of sites.
func (b *bench) kustomizeOneSite(inputs string) (cost, error) {
	const sample = 5
	var resources []string
	blueprints := b.path(inputs + "/blueprints")
	err := fs.WalkDir(os.DirFS(blueprints), ".", func(name string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		if err == nil && !entry.IsDir() && top != "upf" && top != "smf" && strings.HasPrefix(filepath.Ext(name), ".y") && entry.Name() != "package-context.yaml" {
			resources = append(resources, filepath.Join(blueprints, name))
		}
		return err
	})
	site := 0
	overlay := job{program: b.kustomize, args: []string{"build", "--load-restrictor", "LoadRestrictionsNone", "overlay"}, prepare: func() error {
		site++
		return b.write("overlay/kustomization.yaml", fmt.Sprintf("resources:\n- %s\npatches:\n- target: {kind: Deployment, name: cert-manager}\n  patch: %q\n",
			strings.Join(resources, "\n- "), fmt.Sprintf(sitePatch, fmt.Sprint("issuers-", site))))
	}}
	if err != nil {
		return cost{}, err
	}
	return b.measure(sample, overlay)
}

// benchDiff compares two fleets in which every site differs.
func benchDiff(b *bench) error {
	run, err := b.firstRun(1000, "packages")
	if err != nil {
		return err
	}
	if _, err := b.once(run.job); err != nil {
		return err
	}
	bigger := strings.Replace(fleetTopology, "className: upf", "className: upf, capacity: {maxSessions: 9}", 1)
	err = errors.Join(b.copy(run.made, "changed"), b.write("changed/topology.yaml", bigger+fmt.Sprintf(fleetClass, "upf")+fmt.Sprintf(fleetClass, "smf")))
	if err != nil {
		return err
	}
	if _, err := b.once(job{args: []string{"fleet", "changed", "--", "scope=region"}}); err != nil {
		return err
	}
	check, diff, err := inTurns(3, b.run(job{args: []string{"fleet", run.made, "--check", "--", "scope=region"}}), b.run(job{args: []string{"diff", run.made, "changed"}}))
	if err == nil {
		row("fleet --check, 1,000 sites", check, "")
		row("diff of two such fleets, every site changed", diff, fmt.Sprintf("%.2fx the wall of fleet --check; target: 2x", diff.wall.Seconds()/check.wall.Seconds()))
	}
	return err
}

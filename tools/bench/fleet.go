package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const regionSize = 100

// wideNetworks has a /24 and a /16 pool block for 16,384 clusters.
const wideNetworks = `apiVersion: infra.nephio.org/v1alpha1
kind: Network
metadata: {name: wide}
spec:
  routingTables:
  - name: vpc-ran
    prefixes:
    - {prefix: 10.0.0.0/10, labels: {nephio.org/network-name: n3}}
  - name: vpc-internal
    prefixes:
    - {prefix: 10.64.0.0/10}
  - name: vpc-internet
    prefixes:
    - {prefix: 10.128.0.0/10}
    - {prefix: 128.0.0.0/2, labels: {nephio.org/prefix-kind: pool}}
`

const fleetTopology = `apiVersion: topology.nephio.org/v1alpha1
kind: NFTopology
metadata: {name: core}
spec:
  nfInstances:
  - name: free5gc-upf
    clusterSelector: {matchLabels: {tier: edge}}
    nfTemplate: {nfType: upf, className: upf}
  - name: smf
    clusterSelector: {matchLabels: {tier: core}}
    nfTemplate: {nfType: smf, className: smf}
`

const fleetClass = `---
apiVersion: topology.nephio.org/v1alpha1
kind: NFClass
metadata: {name: %[1]s}
spec:
  packageRef: {repository: catalog, packageName: %[1]s, revision: v1}
`

const fleetCluster = `---
apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: %[1]s
  labels: {tier: %[2]s, region: r%[3]d}
spec:
  clusterName: %[1]s
  cnis: [macvlan, ipvlan, sriov]
  masterInterface: eth1
`

// benchFleet runs fleets of the stock UPF, with the stock SMF once in each region.
func benchFleet(b *bench) error {
	for _, output := range []string{"packages", "variants"} {
		thousand, err := b.firstRun(1000, output)
		if err != nil {
			return err
		}
		if err := b.smallFleetRows(thousand, output); err != nil {
			return err
		}
		tenThousand, err := b.firstRun(10_000, output)
		if err != nil {
			return err
		}
		small, large, err := inTurns(5, func() (cost, error) { return b.once(thousand.job) }, func() (cost, error) { return b.once(tenThousand.job) })
		if err != nil {
			return err
		}
		row("fleet, 10,000 sites, "+output, large,
			fmt.Sprintf("%.1fx the wall and %.1fx the CPU of 1,000; target: 12x and 1 GiB", large.wall.Seconds()/small.wall.Seconds(), large.cpu.Seconds()/small.cpu.Seconds()))
	}
	return nil
}

// fleetRun is a job that makes a fleet in the folder made, from a fresh copy of inputs.
type fleetRun struct {
	job
	inputs, made string
}

// firstRun writes a fleet's inputs.
func (b *bench) firstRun(sites int, output string) (fleetRun, error) {
	inputs := fmt.Sprint(output, "-", sites)
	var clusters strings.Builder
	for i := range sites {
		if region := i / regionSize; i%regionSize == 0 {
			fmt.Fprintf(&clusters, fleetCluster, fmt.Sprint("core", region), "core", region)
		}
		fmt.Fprintf(&clusters, fleetCluster, fmt.Sprintf("edge%05d", i), "edge", i/regionSize)
	}
	err := errors.Join(
		b.write(inputs+"/Kptfile", "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: fleet}\n"),
		b.write(inputs+"/networks.yaml", wideNetworks), b.write(inputs+"/clusters.yaml", clusters.String()),
		b.write(inputs+"/topology.yaml", fleetTopology+fmt.Sprintf(fleetClass, "upf")+fmt.Sprintf(fleetClass, "smf")),
	)
	for _, nf := range []string{"upf", "smf"} {
		err = errors.Join(err, b.stock(nf, inputs+"/blueprints/"+nf))
		if err == nil && output == "variants" {
			_, err = b.once(job{args: []string{"adopt", inputs + "/blueprints/" + nf}})
		}
	}
	run := fleetRun{inputs: inputs, made: inputs + "-made"}
	run.args = []string{"fleet", run.made, "--", "scope=region", "output=" + output}
	run.prepare = func() error { return b.copy(inputs, run.made) }
	return run, err
}

// smallFleetRows measures 1,000 sites, and then one more.
func (b *bench) smallFleetRows(run fleetRun, output string) error {
	const runs = 7
	first, floor, err := b.besideFloor(runs, run.job, run.inputs, run.made)
	if err != nil {
		return err
	}
	row("fleet, 1,000 sites, "+output, first, overFloor(first, floor))

	if err := errors.Join(b.copy(run.made, "before"), b.write("before/added.yaml", fmt.Sprintf(fleetCluster, "added", "edge", 0))); err != nil {
		return err
	}
	var copied time.Time
	run.prepare = func() error {
		err := b.copy("before", run.made)
		copied = time.Now()
		return err
	}
	if _, err := b.once(run.job); err != nil {
		return err
	}
	written, changed, err := b.keepChanged(run.made, copied)
	if err != nil {
		return err
	}
	added, floor, err := b.besideFloor(runs, run.job, "before", "changed")
	if err == nil {
		row("  and one site more", added, fmt.Sprintf("%s; %d files written, %d differ", overFloor(added, floor), written, changed))
	}
	return err
}

// keepChanged copies the files in which a folder differs from before/ to changed/, and counts those written since a time.
func (b *bench) keepChanged(made string, since time.Time) (written, changed int, err error) {
	if err := os.RemoveAll(b.path("changed")); err != nil {
		return 0, 0, err
	}
	err = fs.WalkDir(os.DirFS(b.path(made)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, statErr := entry.Info()
		now, readErr := os.ReadFile(b.path(filepath.Join(made, name)))
		if err := errors.Join(statErr, readErr); err != nil {
			return err
		}
		if info.ModTime().After(since) {
			written++
		}
		if old, _ := os.ReadFile(b.path(filepath.Join("before", name))); string(old) == string(now) { // a new file differs
			return nil
		}
		changed++
		return b.write(filepath.Join("changed", name), string(now))
	})
	return written, changed, err
}

func (b *bench) copy(from, to string) error {
	return errors.Join(os.RemoveAll(b.path(to)), os.CopyFS(b.path(to), os.DirFS(b.path(from))))
}

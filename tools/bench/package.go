package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const siteFile = `apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata:
  name: edge01
spec:
  clusterName: edge01
  cnis: [macvlan, ipvlan, sriov]
  masterInterface: eth1
`

const extraInterface = `apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: x%d
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.upf-example
    specializer.nephio.org/namespace: example
spec:
  networkInstance:
    name: vpc-internet
  cniType: macvlan
  attachmentType: vlan
`

// stock copies one of the catalog's free5GC blueprints.
func (b *bench) stock(nf, to string) error {
	return os.CopyFS(b.path(to), os.DirFS(filepath.Join(b.corpus, "nephio", "packages", "free5gc", "pkg-example-"+nf+"-bp")))
}

// inject fills a copied blueprint's WorkloadCluster, as Porch would.
func (b *bench) inject(dir, cluster string) error {
	filled := strings.NewReplacer("  name: edge01\n", "  name: workload-cluster\n  annotations:\n    config.kubernetes.io/local-config: \"true\"\n", "edge01", cluster)
	return b.write(dir+"/workload-cluster.yaml", filled.Replace(siteFile))
}

// benchPackage specializes the stock UPF, as it is and with more Interfaces.
func benchPackage(b *bench) error {
	if err := b.write("site.yaml", siteFile); err != nil {
		return err
	}
	const stockInterfaces = 3
	for _, size := range []struct {
		interfaces, runs, peerRuns int
		render, all                string
	}{
		{stockInterfaces, 21, 5, "target: under 50 ms of CPU", "target: 15x"},
		{100, 11, 1, "", "target: 500x"},
		{1000, 3, 0, "target: under 2 s", ""},
	} {
		dir, what := fmt.Sprint("upf-", size.interfaces), fmt.Sprintf("the stock UPF with %d Interfaces", size.interfaces)
		err := b.stock("upf", dir)
		for i := range size.interfaces - stockInterfaces {
			err = errors.Join(err, b.write(fmt.Sprintf("%s/interface-x%d.yaml", dir, i), fmt.Sprintf(extraInterface, i)))
		}
		if err == nil && size.render != "" {
			err = b.renderRow("render, "+what, dir, size.runs, size.render)
		}
		if err == nil && size.all != "" {
			err = b.chainRows(what, dir, size.runs, size.peerRuns, size.all)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) renderRow(work, dir string, runs int, target string) error {
	c, err := b.measure(runs, job{
		args:    []string{"render", dir, "--inject", "site.yaml", "-o", "upf", "--require-ready"},
		prepare: func() error { return os.RemoveAll(b.path("upf")) },
	})
	if err == nil {
		row(work, c, target)
	}
	return err
}

// inOneNamespace puts the stock UPF's NADs into its NFDeployment's namespace. The blueprint's other steps do that, and
// `all` alone would not be ready without it.
func inOneNamespace(list string) string {
	return strings.ReplaceAll(list, "specializer.nephio.org/namespace: example", "specializer.nephio.org/namespace: upf-example")
}

// chainRows gives `all` and Nephio's chain the same ResourceList: the package with its site injected.
func (b *bench) chainRows(what, dir string, runs, peerRuns int, target string) error {
	if err := b.inject(dir, "edge01"); err != nil {
		return err
	}
	list, err := resourceList(b.path(dir))
	list = inOneNamespace(list)
	if err = errors.Join(err, b.write("input.yaml", list)); err != nil {
		return err
	}
	ours, err := b.measure(runs, job{args: []string{"all", "--require-ready", "--", "root=true"}, stdin: "input.yaml", stdout: "output.yaml"})
	if err != nil {
		return err
	}
	if b.nephio == "" {
		row("all, "+what, ours, "name Nephio's programs with NEPHIO= to compare")
		return nil
	}
	theirs, err := median(peerRuns, b.nephioChain)
	if err == nil {
		row("Nephio's chain, "+what, theirs, "")
		row("all, "+what, ours, fmt.Sprintf("%.0fx less CPU; %s", theirs.cpu.Seconds()/ours.cpu.Seconds(), target))
	}
	return err
}

// nephioChain pipes input.yaml through Nephio's functions, one after the other.
func (b *bench) nephioChain() (sum cost, err error) {
	input := "input.yaml"
	for i, name := range []string{"nfdeploy", "interface", "dnn", "ipam", "vlan", "nad", "dnn", "interface", "nfdeploy"} {
		output := fmt.Sprintf("nephio-%d.yaml", i)
		c, err := b.once(job{program: filepath.Join(b.nephio, name+"-fn"), stdin: input, stdout: output})
		if err != nil {
			return sum, err
		}
		sum, input = cost{wall: sum.wall + c.wall, cpu: sum.cpu + c.cpu, peakMB: max(sum.peakMB, c.peakMB)}, output
	}
	return sum, nil
}

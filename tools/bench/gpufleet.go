package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

const fabricInputs = `apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata: {name: fabric}
spec:
  upstream: {repo: blueprints, package: fabric, workspaceName: v1}
  targets: [{repositorySelector: {}}]
---
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: all}
spec:
  values: {hypernode.source: ibnetdiscover, hypernode.data: "@fabric.out"}
`

const fabricKptfile = `apiVersion: kpt.dev/v1
kind: Kptfile
metadata: {name: fabric}
pipeline:
  mutators:
  - exec: specialize hypernode
`

// benchGPUFleet compares one run of fleet with a run of hypernode for each of its clusters. Every cluster has a capture of its own.
func benchGPUFleet(b *bench) error {
	const clusters, hosts, rails = 100, 1000, 8
	capture := fatTree(hosts, rails)
	inputs := fabricInputs
	errs := []error{
		b.write("fleet/Kptfile", "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: fleet}\n"),
		b.write("fleet/blueprints/fabric/Kptfile", fabricKptfile),
	}
	var alone []job
	for i := range clusters {
		name := fmt.Sprintf("gpu%03d", i)
		inputs += fmt.Sprintf(fleetCluster, name, "gpu", 0)
		file := "fleet/facts/" + name + "/fabric.out"
		errs = append(errs, b.write(file, strings.ReplaceAll(capture, `"gpu-`, `"`+name+"-")))
		alone = append(alone, job{args: []string{"hypernode", "alone/" + name, "--", "source=ibnetdiscover", "data=@" + file}})
	}
	if err := errors.Join(append(errs, b.write("fleet/inputs.yaml", inputs))...); err != nil {
		return err
	}

	for _, fresh := range []bool{true, false} {
		together, sum, err := inTurns(3, func() (cost, error) {
			if fresh {
				if err := os.RemoveAll(b.path("fleet/sites")); err != nil {
					return cost{}, err
				}
			}
			return b.once(job{args: []string{"fleet", "fleet"}})
		}, func() (cost, error) { return b.sum(alone, fresh) })
		if err != nil {
			return err
		}
		work := "  the same again over its own output"
		if fresh {
			work = fmt.Sprintf("fleet, %d clusters of 1,000 hosts (%d MB)", clusters, clusters*len(capture)>>20)
		}
		row(work, together, fmt.Sprintf("%.2fx the wall and %.2fx the CPU of a hypernode run for each; target: 1.5x and 1 GiB",
			together.wall.Seconds()/sum.wall.Seconds(), together.cpu.Seconds()/sum.cpu.Seconds()))
	}
	return nil
}

const gpuJob = `apiVersion: batch/v1
kind: Job
metadata: {generateName: tune-, annotations: {specialize.krm/keep-within: leaf}}
spec:
  parallelism: 2
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: tune, resources: {limits: {nvidia.com/gpu: 8}}}]}}
`

// benchFit fits one job to a cluster of a large fleet that has been generated.
func benchFit(b *bench) error {
	const clusters, hosts, rails = 1000, 64, 8
	capture := fatTree(hosts, rails)
	inputs := fabricInputs
	errs := []error{
		b.write("many/Kptfile", "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: fleet}\n"),
		b.write("many/blueprints/fabric/Kptfile", fabricKptfile),
		b.write("job.yaml", gpuJob),
	}
	for i := range clusters {
		name := fmt.Sprintf("gpu%03d", i)
		inputs += fmt.Sprintf(fleetCluster, name, "gpu", 0)
		errs = append(errs, b.write("many/facts/"+name+"/fabric.out", capture))
	}
	if err := errors.Join(append(errs, b.write("many/inputs.yaml", inputs))...); err != nil {
		return err
	}
	if _, err := b.once(job{args: []string{"fleet", "many"}}); err != nil {
		return err
	}
	c, err := b.measure(5, job{args: []string{"fit", "many", "gpu500"}, stdin: "job.yaml"})
	if err == nil {
		row("fit, one job in a fleet of 1,000 clusters", c, "target: well under 1 s")
	}
	return err
}

// sum adds up the times of jobs whose second argument is their folder. With fresh, each folder starts empty.
func (b *bench) sum(jobs []job, fresh bool) (total cost, err error) {
	for _, j := range jobs {
		if dir := b.path(j.args[1]); fresh {
			j.prepare = func() error { return errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o777)) }
		}
		c, err := b.once(j)
		if err != nil {
			return total, err
		}
		total.wall += c.wall
		total.cpu += c.cpu
	}
	return total, nil
}

// Bench measures whole specialize processes, side by side with a floor and, if it is there, Nephio's own chain.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
)

// A suite measures one subject, and prints its rows.
type suite struct {
	name string
	run  func(*bench) error
}

func suites() []suite {
	return []suite{
		{"package", benchPackage},
		{"filters", benchFilters},
		{"sites", benchSites},
		{"steps", benchSteps},
		{"fleet", benchFleet},
		{"growth", benchGrowth},
		{"import", benchImport},
		{"whole-sites", benchWholeSites},
		{"charts", benchCharts},
		{"diff", benchDiff},
		{"mnnvl", benchMNNVL},
		{"hypernode", benchHyperNode},
		{"gpu-fleet", benchGPUFleet},
		{"fit", benchFit},
		{"node-template", benchNodeTemplate},
		{"kube-version", benchKubeVersion},
	}
}

func main() {
	b := &bench{}
	flag.StringVar(&b.bin, "bin", "bin", "the folder that holds specialize, floor and engine")
	flag.StringVar(&b.nephio, "nephio", "", "a folder of Nephio's prebuilt functions: interface-fn, dnn-fn, ipam-fn, vlan-fn, nad-fn, nfdeploy-fn")
	flag.StringVar(&b.kpt, "kpt", "kpt", "the kpt to measure beside render")
	flag.StringVar(&b.kustomize, "kustomize", "kustomize", "the kustomize to measure beside whole sites")
	flag.StringVar(&b.helmfile, "helmfile", "helmfile", "the helmfile to measure beside a fleet of charts")
	flag.StringVar(&b.helm, "helm", "helm", "the helm that helmfile runs")
	flag.StringVar(&b.corpus, "corpus", "../shared/corpus", "the folder of real files")
	flag.StringVar(&b.keep, "keep", "", "a folder to leave the generated inputs in, for profiling")
	only := flag.String("only", "", "run the suites whose name matches this regular expression")
	flag.Parse()
	log.SetFlags(0)
	if err := b.runSuites(*only); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) runSuites(only string) (err error) {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if b.bin, err = filepath.Abs(b.bin); err != nil {
		return err
	}
	if b.nephio != "" {
		if b.nephio, err = filepath.Abs(b.nephio); err != nil {
			return err
		}
	}
	top := b.keep
	if top == "" {
		if top, err = os.MkdirTemp("", "specialize-bench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(top)) }()
	}
	fmt.Printf(rowFormat, "work", "wall", "CPU", "peak", "against")
	for _, s := range suites() {
		if !wanted.MatchString(s.name) {
			continue
		}
		b.dir = filepath.Join(top, s.name)
		if err := os.MkdirAll(b.dir, 0o777); err != nil {
			return err
		}
		if err := s.run(b); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

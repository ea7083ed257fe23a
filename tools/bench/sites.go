package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

// benchSites gives Nephio's functions 10,000 items that are all theirs: the stock UPF for many sites, under one plan root.
// The chains make the sites, and their parts run on sites that are made.
func benchSites(b *bench) error {
	const stockItems, renderedItems = 16, 30
	fresh, err := b.sites("fresh", 10_000/stockItems)
	if err != nil {
		return err
	}
	fresh = inOneNamespace(fresh)
	for _, name := range []string{"all", "render"} {
		if err := b.filterRow(fmt.Sprintf("%s, %d items of new sites", name, countItems(fresh)), fresh, name, "--require-ready"); err != nil {
			return err
		}
	}
	if _, err := b.sites("made", 10_000/renderedItems); err != nil {
		return err
	}
	if _, err := b.once(job{args: []string{"render", "made", "--require-ready"}}); err != nil {
		return err
	}
	made, err := resourceList(b.path("made"))
	for _, name := range []string{"interface", "dnn", "ipam", "vlan", "nad", "nfdeploy", "audit", "all", "render"} {
		if err == nil {
			err = b.filterRow(fmt.Sprintf("%s, %d items of made sites", name, countItems(made)), made, name)
		}
	}
	return err
}

func countItems(list string) int { return strings.Count(list, "\n- ") }

func (b *bench) sites(dir string, n int) (string, error) {
	err := errors.Join(os.RemoveAll(b.path(dir)), b.write(dir+"/networks.yaml", wideNetworks),
		b.write(dir+"/Kptfile", "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: root\n  annotations: {specialize.krm/plan-root: \"true\"}\n"))
	for i := range n {
		site := fmt.Sprintf("edge%03d", i)
		err = errors.Join(err, b.stock("upf", dir+"/"+site), b.inject(dir+"/"+site, site))
	}
	if err != nil {
		return "", err
	}
	return resourceList(b.path(dir))
}

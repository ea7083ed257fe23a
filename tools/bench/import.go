package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

// benchImport imports 10,000 sites with ten allocations each, beside the first fleet run on the result.
func benchImport(b *bench) error {
	const siteCount, perSite = 10_000, 10
	var sites, allocations strings.Builder
	sites.WriteString("site,master_interface,cnis,label.tier,label.region,value.tac\n")
	allocations.WriteString("site,network,vlan,kind,gateway,address,function,interface,use\n")
	for i := range siteCount {
		site, tier := fmt.Sprintf("site%05d", i), "edge"
		if i%regionSize == 0 {
			tier = "core"
		}
		fmt.Fprintf(&sites, "%s,eth1,macvlan ipvlan sriov,%s,r%d,%06d\n", site, tier, i/regionSize, i)
		// Each of the UPF's three interfaces has an address, and other hosts have the rest.
		for j := range perSite {
			n := j % 3
			network, name := []string{"vpc-ran", "vpc-internal", "vpc-internet"}[n], []string{"n3", "n4", "n6"}[n]
			subnet, holder := fmt.Sprintf("10.%d.%d", 64*n+i/256, i%256), ",,reserved"
			if j == n {
				holder = "free5gc-upf," + name + ",active"
			}
			fmt.Fprintf(&allocations, "%s,%s,%d,address,%s.254,%[4]s.%d/24,%s\n", site, network, 10+n, subnet, 10+j, holder)
		}
	}
	fleet, err := b.firstRun(0, "packages")
	if err != nil {
		return err
	}
	err = errors.Join(os.Remove(b.path(fleet.inputs+"/clusters.yaml")), b.write("sites.csv", sites.String()), b.write("allocations.csv", allocations.String()))
	if err != nil {
		return err
	}
	importing := job{args: []string{"import", fleet.made, "sites.csv", "allocations.csv"}, prepare: fleet.prepare}
	fleet.prepare = nil // it runs on what the import has left
	imported, ran, err := inTurns(1, func() (cost, error) { return b.once(importing) }, func() (cost, error) { return b.once(fleet.job) })
	if err != nil {
		return err
	}
	row("import, 10,000 sites and 100,000 allocations", imported, fmt.Sprintf("fleet on them %s wall, %s CPU: %.2fx wall; target: under 1x and 1 GiB",
		rounded(ran.wall), rounded(ran.cpu), imported.wall.Seconds()/ran.wall.Seconds()))
	return nil
}

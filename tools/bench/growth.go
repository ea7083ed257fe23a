package main

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strings"
)

const planHead = `apiVersion: specialize.krm/v1alpha1
kind: SitePlan
metadata: {name: edge00000}
spec:
  cluster: edge00000
  networks:
    vpc-internal:
      subnets:
`

// growthCase makes one part of a fleet grow. Its baseline is the same fleet at a smaller size.
type growthCase struct {
	work         string
	small, large int
	prepare      func(b *bench, size int) (fleetRun, error)
}

// benchGrowth shows that a run's cost grows in step with the entries of a plan, the prefixes of a Network, the Overrides,
// their patches and values, and the rows of a sheet.
func benchGrowth(b *bench) error {
	for _, c := range []growthCase{
		{"retired leases in one plan", 5000, 50_000, withRetiredLeases},
		{"reserved subnets in one plan", 5000, 50_000, withReservedSubnets},
		{"sites with a prefix each", 400, 4000, withPrefixPerSite},
		{"sites with an Override each", 400, 4000, withOverridePerSite},
		{"patches of one object", 100, 1000, withPatches},
		{"values of one Override", 1500, 15_000, withValues},
		{"rows of an imported sheet", 1000, 10_000, withSheetOfSites},
	} {
		small, err := c.measure(b, c.small)
		if err != nil {
			return err
		}
		large, err := c.measure(b, c.large)
		if err != nil {
			return err
		}
		row(fmt.Sprintf("%d %s", c.large, c.work), large, fmt.Sprintf("%.1fx the CPU of %d", large.cpu.Seconds()/small.cpu.Seconds(), c.small))
	}
	return nil
}

func (c growthCase) measure(b *bench, size int) (cost, error) {
	if err := os.RemoveAll(b.dir); err != nil { // the cases give their folders the same names
		return cost{}, err
	}
	run, err := c.prepare(b, size)
	if err != nil {
		return cost{}, err
	}
	return b.measure(3, run.job)
}

// nth returns an address in the space of vpc-internal.
func nth(n int) netip.Addr {
	return netip.AddrFrom4([4]byte{10, byte(64 + n>>16), byte(n >> 8), byte(n)})
}

func withRetiredLeases(b *bench, count int) (fleetRun, error) {
	var plan strings.Builder
	plan.WriteString(planHead + "        10.64.0.0/16:\n          gateway: 10.64.0.1\n          leases:\n")
	for i := range count {
		fmt.Fprintf(&plan, "            %s: {holder: old%d/n4, retired: true}\n", nth(i+2), i)
	}
	return b.oneSiteWith(plan.String())
}

func withReservedSubnets(b *bench, count int) (fleetRun, error) {
	var plan strings.Builder
	plan.WriteString(planHead)
	for i := range count {
		fmt.Fprintf(&plan, "        %s/28: {reserved: true}\n", nth(i*32))
	}
	return b.oneSiteWith(plan.String())
}

func (b *bench) oneSiteWith(plan string) (fleetRun, error) {
	run, err := b.firstRun(1, "packages")
	return run, errors.Join(err, b.write(run.inputs+"/plans/edge00000.yaml", plan))
}

func withPrefixPerSite(b *bench, sites int) (fleetRun, error) {
	var prefixes strings.Builder
	for i := range sites {
		fmt.Fprintf(&prefixes, "    - {prefix: %s/24, labels: {nephio.org/cluster-name: edge%05d}}\n", nth(i*256), i)
	}
	prefixes.WriteString("    - {prefix: 10.127.0.0/16}\n")
	run, err := b.firstRun(sites, "packages")
	networks := strings.Replace(wideNetworks, "    - {prefix: 10.64.0.0/10}\n", prefixes.String(), 1)
	return run, errors.Join(err, b.write(run.inputs+"/networks.yaml", networks))
}

const capacityOverride = `---
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: edge%05[1]d}
spec:
  clusters: [edge%05[1]d]
  values:
    nfdeploy.capacity: {maxSessions: %[2]d}
`

func withOverridePerSite(b *bench, sites int) (fleetRun, error) {
	var overrides strings.Builder
	for i := range sites {
		fmt.Fprintf(&overrides, capacityOverride, i, i+1)
	}
	run, err := b.firstRun(sites, "packages")
	return run, errors.Join(err, b.write(run.inputs+"/overrides.yaml", overrides.String()))
}

func withPatches(b *bench, count int) (fleetRun, error) {
	return b.oneSiteWithOverride("patches", count, "  - {target: {kind: NFDeployment}, patch: 'metadata: {annotations: {a%d: v}}'}\n")
}

func withValues(b *bench, count int) (fleetRun, error) {
	return b.oneSiteWithOverride("values", count, "    k%d: v\n")
}

// oneSiteWithOverride gives an Override a field with some lines, each of which has the place for its number.
func (b *bench) oneSiteWithOverride(field string, count int, line string) (fleetRun, error) {
	var override strings.Builder
	override.WriteString("apiVersion: specialize.krm/v1alpha1\nkind: Override\nmetadata: {name: many}\nspec:\n  " + field + ":\n")
	for i := range count {
		fmt.Fprintf(&override, line, i)
	}
	run, err := b.firstRun(1, "packages")
	return run, errors.Join(err, b.write(run.inputs+"/many.yaml", override.String()))
}

func withSheetOfSites(b *bench, rows int) (fleetRun, error) {
	var sheet strings.Builder
	sheet.WriteString("site,master_interface,cnis,label.region\n")
	for i := range rows {
		fmt.Fprintf(&sheet, "new%05d,eth1,macvlan,r%d\n", i, i/regionSize)
	}
	run, err := b.firstRun(1, "packages")
	run.args = []string{"import", run.made, "sites.csv"}
	return run, errors.Join(err, b.write("sites.csv", sheet.String()))
}

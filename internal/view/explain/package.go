package explain

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/tabwriter"
	"unicode"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/view/overview"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Package returns the lines that say what a site's package is made from, and what it holds. name is <cluster>/<package>.
func Package(list *krm.List, name string) ([]string, error) {
	name = strings.Trim(strings.TrimPrefix(name, layout.Sites+"/"), "/")
	var lines []string
	secrets := secret.ValuesOf(list.Items())
	errs := withPlacements(list, func(c *function.Context, fleet *place.Fleet, placements []*place.Placement) error {
		for _, n := range fleet.NodeNetworks(c) {
			placements = append(placements, n.Placement)
		}
		p, err := find(placements, name)
		if err != nil {
			return err
		}
		fleet.LookUpNumbers(c, []*place.Placement{p})
		lines = slices.Concat(inputsOf(p, secrets), section("Leases", leasesOf(list, p)), section("Peers", peersOf(list, p)))
		return nil
	})
	return lines, errors.Join(errs...)
}

// withPlacements reads the inputs as fleet does, with fleet's stored settings, and calls do if they have no fault.
func withPlacements(list *krm.List, do func(*function.Context, *place.Fleet, []*place.Placement) error) []error {
	info := function.Info{Name: "fleet", SeesBlueprints: true, StoresSettings: true}
	results := function.New(info, func(c *function.Call[fleet.Settings]) error {
		fleet := place.Read(c.Context, c.List.Packages(), c.Settings.ForPlacement())
		variants := fleet.FromTopologies(c.Context)
		for _, o := range slices.DeleteFunc(nephio.PackageVariant.In(fleet.Root), porch.IsGenerated) {
			variants = append(variants, porch.ReadVariant(o))
		}
		placements := fleet.Place(c.Context, variants)
		if c.Failed() || c.List.Err() != nil {
			return c.List.Err()
		}
		return do(c.Context, fleet, placements)
	}).Run(list, function.Input{})
	var errs []error
	secrets := sync.OnceValue(func() *secret.Values { return secret.ValuesOf(list.Items()) })
	for _, r := range results.Unique() {
		if r.Severity == krm.Error {
			r.Detail = secrets().Hide(r.Detail)
			errs = append(errs, &r.Problem)
		}
	}
	return errs
}

func find(placements []*place.Placement, name string) (*place.Placement, error) {
	var all, near []string
	for _, p := range placements {
		if p.Label() == name {
			return p, nil
		}
		all = append(all, p.Label())
		if cluster, _, _ := strings.Cut(name, "/"); p.Cluster == cluster || p.Package == name {
			near = append(near, p.Label())
		}
	}
	if near == nil {
		near = all
	}
	return nil, fmt.Errorf("%q is no address, no prefix and no package that this fleet places; name one such as %s", name, cmp.Or(diag.Some(near, ", "), "edge01/upf"))
}

func inputsOf(p *place.Placement, secrets *secret.Values) []string {
	blueprint := p.Upstream.Package + ", which is missing"
	if p.Blueprint != nil {
		blueprint = p.Blueprint.Dir
	} else if p.Upstream.Package == "" {
		blueprint = "none; it follows from the NADs of the cluster's other packages"
	}
	var overrides, values, patches []string
	for _, o := range p.Overrides {
		overrides = append(overrides, fmt.Sprintf("%s\t%s", o.From.ID.Name, o.From.File))
	}
	for _, v := range p.Values.All() {
		text, _ := p.Values.Text(v) // placing the package has resolved it
		text = secrets.Show(v.Key, text)
		if strings.ContainsFunc(text, unicode.IsControl) {
			text = strconv.Quote(text)
		}
		values = append(values, fmt.Sprintf("%s\t%s\t%s", v.Key, text, v.Source))
	}
	for _, applied := range p.Patches {
		patches = append(patches, fmt.Sprintf("%s\t%s the pipeline", applied.Name, applied.Stage))
	}
	head := []string{p.Label(), "Placed by: " + p.From.String(), "Blueprint: " + blueprint, "Revision:  " + cmp.Or(p.Upstream.Workspace, "none is named")}
	return slices.Concat(head, section("Overrides, of which the later wins", overrides), section("Values", values), section("Patches", patches))
}

// section lines up the rows, whose cells are separated by tabs, under a heading.
func section(heading string, rows []string) []string {
	if len(rows) == 0 {
		return nil
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(table, "  "+strings.Join(rows, "\n  ")) // a Builder cannot fail
	_ = table.Flush()
	return append([]string{"", heading + ":"}, strings.Split(text.String(), "\n")...)
}

func leasesOf(list *krm.List, placed *place.Placement) []string {
	var rows []string
	for _, p := range plansIn(list) {
		if p.Cluster != placed.Site {
			continue
		}
		joined := map[string]bool{}
		for e := range p.Entries() {
			isOwn := e.Package() == placed.Package
			isShared := e.OfSite() || e.Section == ledger.VLANs && joined[e.Network]
			if !isOwn && (!isShared || e.Reserved) {
				continue
			}
			if e.Block != nil {
				joined[e.Network] = true
			}
			value := e.Key()
			if e.Section == ledger.VLANs {
				value = e.String()
			}
			if e.Retired {
				value += " (retired)"
			}
			rows = append(rows, strings.Join([]string{cmp.Or(e.Holder, "the site"), value, e.Network, p.place(e)}, "\t"))
		}
	}
	return rows
}

func peersOf(list *krm.List, p *place.Placement) []string {
	overview, err := overview.Take(list)
	if err != nil {
		return nil // the faults are those of the list's objects, which the run reports
	}
	for _, site := range overview.Sites {
		for _, f := range site.Functions {
			if site.Name == p.Site && f.Name == p.Package {
				return f.Peers
			}
		}
	}
	return nil
}

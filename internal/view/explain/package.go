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
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/porch"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/internal/view/overview"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Package returns the lines that say what a site's package is made from, and what it holds. name is <cluster>/<package>.
func Package(folder Folder, name string) ([]string, error) {
	var p *place.Placement
	var holdings []string
	secrets := secret.ValuesOf(folder.List.Items())
	errs := withPlacements(folder, func(c *function.Context, fleet *place.Fleet, placements []*place.Placement) (err error) {
		for _, n := range fleet.NodeNetworks(c) {
			placements = append(placements, n.Placement)
		}
		if p, err = find(placements, fleet.Disabled, strings.Trim(name, "/")); err != nil {
			return err
		}
		if !p.WaitsForGrants() { // the preview hands out numbers too
			fleet.LookUpNumbers(c, []*place.Placement{p})
		}
		holdings = slices.Concat(section("Leases", leasesOf(folder.List, p)), section("Peers", peersOf(folder.List, p)),
			section("Order", orderOf(folder.List, p, placements)))
		return nil
	})
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	if !p.WaitsForGrants() {
		return append(inputsOf(p, secrets), holdings...), nil
	}
	var objects []*krm.Object
	errs = asFleet(folder, func(c *function.Call[fleet.Settings]) error {
		var granted *place.Placement
		granted, objects = fleet.Preview(c.Context, c.Settings, folder.Runner, p.Label())
		p = cmp.Or(granted, p)
		return nil
	})
	secrets.Add(objects...)
	return slices.Concat(inputsOf(p, secrets), chartOf(p, previewOf(objects, errs), secrets), holdings), nil
}

// withPlacements reads the inputs as fleet does, and calls do if they have no fault.
func withPlacements(folder Folder, do func(*function.Context, *place.Fleet, []*place.Placement) error) []error {
	return asFleet(folder, func(c *function.Call[fleet.Settings]) (err error) {
		place.WithBlueprints(c.Context, func() {
			fleet := place.Read(c.Context, c.List.Packages(), c.Settings.ForPlacement())
			variants := fleet.FromTopologies(c.Context)
			for _, o := range slices.DeleteFunc(nephio.PackageVariant.In(fleet.Root), porch.IsGenerated) {
				variants = append(variants, porch.ReadVariant(o))
			}
			placements := fleet.Place(c.Context, variants)
			if err = c.List.Err(); err == nil && !c.Failed() {
				err = do(c.Context, fleet, placements)
			}
		})
		return err
	})
}

// asFleet calls run with fleet's stored settings, and returns its errors.
func asFleet(folder Folder, run func(*function.Call[fleet.Settings]) error) []error {
	list := folder.List
	info := function.Info{Name: "fleet", SeesBlueprints: true, StoresSettings: true}
	results := function.New(info, run).Run(list, function.Input{Host: function.Host{Driver: folder.Driver}})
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

func find(placements, disabled []*place.Placement, name string) (*place.Placement, error) {
	for _, p := range disabled {
		if p.Label() == name || p.Dir() == name {
			return nil, p.DisabledBy().From.Errorf("spec.enabled", "is false, so cluster %s does not run %s", p.Cluster, p.Package)
		}
	}
	var all, near []string
	for _, p := range placements {
		if p.Label() == name || p.Dir() == name {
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
	switch {
	case p.HasBlueprint():
		blueprint = p.Blueprint.Dir
	case p.Blueprint != nil:
		blueprint = "none; it has only the App's objects"
	case p.Upstream.Package == "":
		blueprint = "none; it follows from the NADs of the cluster's other packages"
	}
	var overrides, values, patches []string
	for _, o := range p.Overrides {
		if o.Rank != override.OfApp {
			overrides = append(overrides, fmt.Sprintf("%s\t%s", o.From.ID.Name, o.From.File))
		}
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
	head := []string{p.Label(), "Placed by: " + p.From.String(), "Blueprint: " + blueprint, "Revision:  " + cmp.Or(p.Revision(), "none is named")}
	if p.Chart != "" {
		head = append(head, "Release:   "+p.Content.Helm.Release+", in the namespace "+p.Content.Namespace)
	}
	return slices.Concat(head, section("Overrides, of which the later wins", overrides), section("Values", values), section("Patches", patches),
		section("Files, deployed as they are", p.Content.Files))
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

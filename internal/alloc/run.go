package alloc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Settings holds the settings of a function that answers claims.
type Settings struct {
	Root bool `key:"root" help:"Make the top package the plan root, which allocates for every package below it"`
	ledger.Repairs
}

// Run answers the claims for addresses, for VLANs or for both, in every package.
func Run(c *function.Context, settings Settings, kinds claims.Kinds) error {
	packages := c.List.Packages()
	read := make(map[*krm.Package]*claims.Claims, len(packages))
	for _, pkg := range packages {
		read[pkg] = claims.Read(pkg, kinds)
	}
	domains, loose := siteplan.Domains(packages)
	top := packages[0]
	// A whole folder has no siblings that are rendered unseen, so it may allocate for those of its packages that have no slice.
	needsRoot := slices.ContainsFunc(loose, func(pkg *krm.Package) bool {
		return len(read[pkg].Clusters()) > 0 && (settings.Root || c.Host.Directory && siteplan.SliceOf(pkg, workloadcluster.SiteOf(pkg)) == nil)
	})
	if needsRoot || siteplan.IsRoot(top.Kptfile) {
		if err := Mark(c, top); err != nil {
			return err
		}
		domains, loose = siteplan.Domains(packages)
	}
	if len(domains) == 0 && settings.Any() {
		return errors.New("a repair changes the plans, and no package here is a plan root; run it on the root's folder")
	}
	if err := c.List.Err(); err != nil {
		return err
	}
	for _, d := range domains {
		if err := allocate(c, d, read, settings.Repairs, kinds); err != nil {
			return err
		}
	}
	for _, pkg := range loose {
		lookUp(pkg, read[pkg])
	}
	return nil
}

func allocate(c *function.Context, d *siteplan.Domain, read map[*krm.Package]*claims.Claims, repairs ledger.Repairs, kinds claims.Kinds) error {
	sitePlans := sitePlansIn(d.Packages)
	book, err := Open(d.Root, sitePlans, kinds)
	if err != nil {
		return err
	}
	for _, pkg := range d.Packages {
		book.Networks.Add(networks.Read(pkg))
		book.Add(read[pkg].Requests)
	}
	// The packages that Porch makes from a fleet's variants are not here, but their slices are.
	for _, o := range d.Root.Of(siteplan.Type()) {
		if siteplan.IsSlice(o) && !o.IsLocalConfig() {
			book.Add(claims.Requests{Package: o.Get("spec", "package").Text(), Waits: []string{o.Get("spec", "cluster").Text()}})
		}
	}
	if _, err := book.Settle(c, repairs); err != nil {
		return err
	}
	for _, pkg := range d.Packages {
		mine := read[pkg]
		mine.Answer(OnlyLooksUp)
		WarnOfOverlaps(c, mine.Requests)
		if len(mine.Waits) > 0 {
			continue
		}
		cluster := workloadcluster.SiteOf(pkg)
		setPart := func(key string) {
			siteplan.SetPart(pkg, cluster, key, func() krm.Value { return book.Slice(cluster, mine.Requests).Get("spec", key).Copy() })
		}
		if kinds.Addresses {
			setPart("networks")
		}
		if kinds.VLANs {
			setPart("vlans")
		}
	}
	return nil
}

// OnlyLooksUp is the cause for a claim that the plan root has left unanswered.
func OnlyLooksUp(claim *krm.Object, subject string) string {
	return fmt.Sprintf("%s only looks up (%s), and the plan has no entry for %s; add one, or remove the annotation", claim, nephio.ActionKey, subject)
}

func lookUp(pkg *krm.Package, mine *claims.Claims) {
	const ways = "run `specialize render` on the folder of its plan root (root=true makes one), " +
		"or inject the slice that `specialize fleet -- output=variants` writes for it"
	cause := func(*krm.Object, string) string {
		return "the package is not in a plan root and has no SitePlan slice, so its claims cannot be answered; " + ways
	}
	if clusters := mine.Clusters(); len(clusters) == 1 {
		if slice := siteplan.SliceOf(pkg, clusters[0]); slice != nil {
			ledger.Lookup(siteplan.Read(slice), mine.Addresses, mine.VLANs)
			cause = func(_ *krm.Object, subject string) string {
				return fmt.Sprintf("the package's SitePlan slice has no fitting entry for %s; %s. "+
					"If an upgrade has dropped it from the blueprint, Porch has kept it: delete it from the draft, between `porchctl rpkg pull` and `push`", subject, ways)
			}
		} else if place := siteplan.Place(pkg); place != nil && place.Get("spec", "package").Exists() {
			cause = func(*krm.Object, string) string {
				return fmt.Sprintf("the SitePlan slice is for package %s in cluster %s, and this is %s in %s; %s",
					place.Get("spec", "package").Text(), place.Get("spec", "cluster").Text(), pkg.Name(), clusters[0], ways)
			}
		}
	}
	mine.Answer(cause)
}

// WarnOfOverlaps warns where one package has joined two networks whose addresses it cannot tell apart.
func WarnOfOverlaps(c *function.Context, r claims.Requests) {
	type joined struct {
		*ledger.Request
		ledger.Value
	}
	var all []joined
	for _, request := range r.Addresses {
		if value, ok := request.Answer(); ok {
			all = append(all, joined{request, value})
		}
	}
	slices.SortStableFunc(all, func(a, b joined) int { return a.Prefix.Masked().Compare(b.Prefix.Masked()) })
	for i, b := range all[min(1, len(all)):] {
		if a := all[i]; a.Network != b.Network && a.Prefix.Overlaps(b.Prefix) {
			c.Warn(b.From.Errorf("", "has %s in network %s, which overlaps %s that %s has in network %s; "+
				"the function must keep the two in separate routing tables", b.Prefix, b.Network, a.Prefix, a.Holder, a.Network))
		}
	}
}

// Routes returns, for each package, what gives the routes of a network: the plan root's Networks, else the package's
// slice, else its own copies.
func Routes(list *krm.List) func(*krm.Package) func(network string) networks.Routes {
	domains, _ := siteplan.Domains(list.Packages())
	byKptfile := map[*krm.Object]*networks.Set{}
	for _, d := range domains {
		set := networks.NewSet(networks.Read(d.Root))
		for _, pkg := range d.Packages {
			set.Add(networks.Read(pkg))
			byKptfile[pkg.Kptfile] = set
		}
	}
	return func(pkg *krm.Package) func(string) networks.Routes {
		if set := byKptfile[pkg.Kptfile]; set != nil {
			return set.Routes
		}
		if slice := siteplan.SliceOf(pkg, workloadcluster.SiteOf(pkg)); slice != nil {
			return func(network string) networks.Routes { return siteplan.RoutesIn(slice, network) }
		}
		return networks.NewSet(networks.Read(pkg)).Routes
	}
}

// Package alloc answers claims: a plan root from its plans, which it extends, and any other package from its slice.
package alloc

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/alloc/observed"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Book is a plan root's plans while requests are gathered and settled.
type Book struct {
	// Networks is what the root knows. Add its packages' copies before Settle.
	Networks *networks.Set

	root    *krm.Package
	input   ledger.Input
	objects map[*ledger.Plan]*krm.Object
	named   map[[2]string]diag.Origin // by cluster and package
	errs    []error
}

// Open reads the plans among the given SitePlans, and the root's networks.
func Open(root *krm.Package, sitePlans []*krm.Object, kinds claims.Kinds) (*Book, error) {
	nephio.CheckTypes(root.Items())
	b := &Book{
		Networks: networks.NewSet(networks.Read(root)), root: root,
		input:   ledger.Input{WithAddresses: kinds.Addresses, WithVLANs: kinds.VLANs, Unseen: map[string][]string{}},
		objects: map[*ledger.Plan]*krm.Object{}, named: map[[2]string]diag.Origin{},
	}
	b.input.Pools = networks.ReadNumberPools(root)
	b.input.Labels = map[string]map[string]string{}
	for _, o := range nephio.WorkloadCluster.In(root) {
		b.input.Labels[workloadcluster.Name(o)] = o.Labels()
	}
	plans := make([]*ledger.Plan, len(sitePlans))
	err := parallel.Each(len(plans), func(i int) error {
		o := sitePlans[i]
		if siteplan.IsPlan(o) {
			plans[i] = siteplan.Read(o)
		}
		return errors.Join(o.Err(), releaseIfMany(o, len(plans)))
	})
	for i, p := range plans {
		if p != nil {
			b.input.Plans, b.objects[p] = append(b.input.Plans, p), sitePlans[i]
		}
	}
	return b, err
}

// releaseIfMany trades time for memory in a large fleet.
func releaseIfMany(o *krm.Object, count int) error {
	const some, many = 100, 2000
	if count > many {
		return krm.Release(o)
	}
	if count > some {
		o.Pack()
	}
	return nil
}

// Plans returns the plans: as they were read, and after Settle as they now are.
func (b *Book) Plans() []*ledger.Plan { return b.input.Plans }

// Add takes in a package's requests.
func (b *Book) Add(r claims.Requests) {
	for _, cluster := range r.Clusters() {
		key := [2]string{cluster, r.Package}
		if first, twice := b.named[key]; twice {
			b.errs = append(b.errs, r.From.Errorf("metadata.name", "is also that of %s, and both are in cluster %s; rename one", first, cluster))
			return
		}
		b.named[key] = r.From
		if b.input.Labels[cluster] == nil {
			b.input.Labels[cluster] = r.Labels
		}
	}
	b.input.Requests = append(b.input.Requests, r.Addresses...)
	b.input.VLANRequests = append(b.input.VLANRequests, r.VLANs...)
	for _, cluster := range r.Waits {
		b.input.Unseen[cluster] = append(b.input.Unseen[cluster], r.Package)
	}
}

// SetNumbers takes in all the numbers that the fleet asks for. Without it, the plans' numbers stay as they are.
func (b *Book) SetNumbers(requests []*ledger.NumberRequest) {
	b.input.OfFleet, b.input.NumberRequests = true, requests
}

// AddFormer takes in a value that a package had in the last output, so that it is retired if no plan has it any more.
func (b *Book) AddFormer(f *ledger.Entry) { b.input.Former = append(b.input.Former, f) }

// Settle answers the requests, and writes the plans.
func (b *Book) Settle(c *function.Context, repairs ledger.Repairs) (ledger.Outcome, error) {
	used := map[string]bool{}
	for _, r := range b.input.Requests {
		used[r.Network] = true
	}
	if err := errors.Join(errors.Join(b.errs...), b.Networks.Disputes(used), b.Networks.Typos(used), b.checkNames(repairs), c.List.Err()); err != nil {
		return ledger.Outcome{}, err
	}
	b.input.Networks, b.input.Lengths, b.input.Repairs = b.Networks.All(), b.Networks.Lengths(), repairs
	outcome, err := ledger.Settle(b.input)
	if err != nil {
		return outcome, err
	}
	if err := observed.CheckFreed(c.List, b.root, c.Host.Driver.Folder, outcome.Freed); err != nil {
		return outcome, err
	}
	b.input.Plans, b.input.Requests, b.input.VLANRequests, b.input.Former = outcome.Plans, nil, nil, nil
	c.Warn(errors.Join(b.Networks.Fallbacks(used), b.Networks.LongRoutes(used), errors.Join(outcome.Warnings...)))
	c.Note(errors.Join(outcome.Notes...))
	if len(outcome.Plans) == 1 && !b.input.OfFleet {
		c.Warn(b.root.Kptfile.Errorf("this plan root has the one site %s, and other sites are unknown to it; "+
			"keep sites that share a network below one root, so that they never get the same subnet", outcome.Plans[0].Cluster))
	}
	return outcome, b.write(outcome.Plans)
}

// checkNames refuses to start a plan under the name of another, whose spec.cluster is then most likely mistyped.
func (b *Book) checkNames(repairs ledger.Repairs) error {
	if len(repairs.Rename) > 0 {
		return nil
	}
	unplanned := map[string]bool{}
	for key := range b.named {
		unplanned[key[0]] = true
	}
	for _, r := range b.input.NumberRequests {
		unplanned[r.Cluster] = true
	}
	for _, p := range b.input.Plans {
		delete(unplanned, p.Cluster)
	}
	var errs []error
	for _, p := range b.input.Plans {
		if name := b.objects[p].Name(); unplanned[name] {
			errs = append(errs, p.From.Errorf("spec.cluster", "is %s, which leaves cluster %s without a plan; correct it, or name this plan after its cluster",
				p.Cluster, name))
		}
	}
	return errors.Join(errs...)
}

// Check holds the plans against the networks and each other, and writes nothing. Use it in place of Settle.
func (b *Book) Check() error {
	in := ledger.Input{WithAddresses: true, WithVLANs: true, Networks: b.Networks.All(), Unseen: map[string][]string{}, Plans: b.input.Plans}
	in.Pools, in.Labels = b.input.Pools, b.input.Labels
	for _, p := range in.Plans {
		in.Unseen[p.Cluster] = p.Packages()
	}
	_, err := ledger.Settle(in)
	return err
}

func (b *Book) write(plans []*ledger.Plan) error {
	added := make([]*krm.Object, len(plans))
	err := parallel.Each(len(plans), func(i int) error {
		p := plans[i]
		o := b.objects[p]
		if o == nil {
			added[i] = siteplan.New(p)
			return releaseIfMany(added[i], len(plans))
		}
		if old := o.Get("spec", "cluster").Text(); old != p.Cluster {
			o.Get("metadata", "name").Set(krm.Str(p.Cluster))
			if o.Path == path.Join(b.root.Dir, siteplan.File(old)) {
				o.Path = path.Join(b.root.Dir, siteplan.File(p.Cluster))
			}
		}
		siteplan.Update(o, p)
		return releaseIfMany(o, len(plans))
	})
	for i, p := range plans {
		delete(b.objects, p)
		if added[i] != nil {
			b.root.Add(added[i])
		}
	}
	for _, gone := range b.objects {
		gone.Remove()
	}
	return err
}

// Slice returns the slice, without peers, for a package's settled requests.
func (b *Book) Slice(cluster string, r claims.Requests, numbers ...*ledger.NumberRequest) *krm.Object {
	cut := ledger.Cut(cluster, r.Addresses, r.VLANs, numbers)
	slice := siteplan.NewSlice(cluster, r.Package)
	slice.Get("spec", "vlans").Set(siteplan.VLANs(cut))
	slice.Get("spec", "networks").Set(siteplan.Networks(cut, func(network string) networks.Routes {
		routes := b.Networks.Routes(network)
		if !sharesNetwork(r, network) {
			routes.Named = nil
		}
		return routes
	}))
	slice.Get("spec", "numbers").Set(siteplan.Numbers(cut.Numbers))
	return slice
}

// sharesNetwork reports whether two holders of a package have addresses in a network, and so must divide its routes.
func sharesNetwork(r claims.Requests, network string) bool {
	holders := map[string]bool{}
	for _, request := range r.Addresses {
		if request.Network == network && request.Section == ledger.Subnets {
			holders[request.Holder] = true
		}
	}
	return len(holders) > 1
}

// Mark makes a package the plan root, unless it lies in one.
func Mark(c *function.Context, top *krm.Package) error {
	switch {
	case top.Kptfile == nil:
		return errors.New("the top folder would become the plan root, but its mandatory Kptfile is missing from the package; add one with `kpt pkg init`")
	case c.Host.RootAbove != "":
		return top.Kptfile.Errorf("cannot allocate, since it lies in the plan root %s, which knows the other sites; run on that folder", c.Host.RootAbove)
	}
	top.Kptfile.SetAnnotation(siteplan.RootKey, "true")
	return nil
}

func sitePlansIn(packages []*krm.Package) []*krm.Object {
	var objects []*krm.Object
	for _, pkg := range packages {
		objects = append(objects, pkg.Of(siteplan.Type())...)
	}
	slices.SortStableFunc(objects, func(a, b *krm.Object) int { return cmp.Compare(a.Path, b.Path) })
	return objects
}

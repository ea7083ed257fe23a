package overview

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/alloc/audit"
	"github.com/specialize/specialize/internal/alloc/claims"
	"github.com/specialize/specialize/internal/alloc/observed"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// Take reads a fleet or a single package, and changes nothing. It fails only for what it cannot read.
func Take(list *krm.List) (overview *Overview, err error) {
	err = parallel.Guard(func() error {
		s := &surveyor{Roster: topology.ReadRoster(list, observed.IsDump)}
		overview, err = s.survey(list)
		return err
	})
	if err = cmp.Or(list.Err(), err); err != nil {
		return nil, err
	}
	return overview, nil
}

type surveyor struct {
	*topology.Roster
	book       *alloc.Book
	assessment observed.Assessment
	values     []*audit.Package // for each of Functions
}

func (s *surveyor) survey(list *krm.List) (_ *Overview, err error) {
	root := s.Packages[0]
	var sitePlans []*krm.Object
	for _, pkg := range s.Packages {
		sitePlans = append(sitePlans, pkg.Of(siteplan.Type())...)
	}
	if s.book, err = alloc.Open(root, sitePlans, claims.Kinds{}); err != nil {
		return nil, err
	}
	for _, pkg := range s.Packages[1:] {
		s.book.Networks.Add(networks.Read(pkg))
	}
	if len(list.Attachments) > 0 {
		if s.assessment, err = observed.Assess(list, s.Roster, observed.Options{}); err != nil {
			return nil, err
		}
	}
	masters := map[string]string{}
	for name, cluster := range s.Clusters {
		masters[name] = cluster.Get("spec", "masterInterface").Text()
	}
	s.values = make([]*audit.Package, len(s.Functions))
	if err := parallel.Each(len(s.values), func(i int) error {
		s.values[i] = valuesOf(s.Functions[i], masters[s.Functions[i].Cluster])
		return nil
	}); err != nil {
		return nil, err
	}

	o := &Overview{Name: root.Name(), Observed: s.assessment.Dumps > 0, Sites: s.sites(), Fabrics: s.fabrics(), Warnings: []string{}}
	o.Networks = s.networks(o.Sites)
	var warnings krm.Results
	if len(s.Functions) == 0 && len(nephio.NFTopology.In(root)) > 0 {
		warnings.Add(krm.Warning, errors.New("the fleet has no site packages yet; run `specialize fleet` on it"))
	}
	warnings.Add(krm.Warning, errors.Join(s.book.Check(), audit.Check(s.values, s.book.Plans()), s.assessment.Warnings()))
	for _, w := range warnings.Unique() {
		o.Warnings = append(o.Warnings, w.Message())
	}
	return o, nil
}

func valuesOf(f *topology.Function, master string) *audit.Package {
	switch {
	case f.Package != nil:
		values := audit.Of(f.Package)
		values.Name, values.Cluster = f.Name, f.Cluster
		return values
	case f.Slice != nil:
		values := audit.OfSlice(f.Slice)
		values.Attachments = attachmentsOf(f.Slice, values, master)
		return values
	}
	return &audit.Package{Name: f.Name, Cluster: f.Cluster}
}

func (s *surveyor) sites() []Site {
	sites, plans, values := map[string]*Site{}, map[string][]*ledger.Plan{}, map[string][]*audit.Package{}
	site := func(name string) *Site {
		if sites[name] == nil {
			sites[name] = &Site{Name: name, Functions: []Function{}}
		}
		return sites[name]
	}
	describe := func(name string, cluster *krm.Object) {
		site(name).Labels, site(name).MasterInterface = cluster.Labels(), cluster.Get("spec", "masterInterface").Text()
		site(name).NetBoxName = cluster.Annotation(layout.NetBoxSiteKey)
	}
	states, held := States(), s.heldPeers()
	for i, f := range s.Functions {
		here, function := site(f.Cluster), s.function(f)
		if held[f] != nil {
			function.Peers = slices.Compact(slices.Sorted(slices.Values(slices.Concat(function.Peers, held[f]))))
		}
		here.Functions, values[f.Cluster] = append(here.Functions, function), append(values[f.Cluster], s.values[i])
		if here.State == "" || slices.Index(states, function.State) < slices.Index(states, here.State) {
			here.State = function.State
		}
		if f.Package != nil && f.Cluster != "" {
			for _, cluster := range nephio.WorkloadCluster.In(f.Package) {
				describe(f.Cluster, cluster)
			}
		}
	}
	for name, cluster := range s.Clusters {
		describe(name, cluster)
	}
	for _, p := range s.book.Plans() {
		site(p.Cluster) // a plan alone makes a site
		plans[p.Cluster] = append(plans[p.Cluster], p)
	}
	policies := s.policies()
	sorted := make([]Site, 0, len(sites))
	for _, name := range slices.Sorted(maps.Keys(sites)) {
		sites[name].Allocations = allocations(plans[name], values[name])
		sites[name].Numbers = numbersOf(plans[name])
		sites[name].describeNodes(plans[name], values[name], policies[name])
		sorted = append(sorted, *sites[name])
	}
	return sorted
}

func (s *surveyor) function(f *topology.Function) Function {
	function := Function{ID: f.ID, Name: f.Name, Type: f.Type, Vendor: f.Vendor, Version: f.Version, Peers: f.Peers, State: Ready}
	if f.Package != nil {
		function.Path, function.Reasons = cmp.Or(f.Package.Dir, "."), notReady(f.Package)
	} else if o := cmp.Or(f.Variant, f.Slice); o != nil {
		function.Path = o.Path
	}
	// fleet writes a variant only once its package has been ready in memory, and marks the root as it does.
	rendered := f.Package != nil || f.Slice != nil || f.Variant != nil && siteplan.IsRoot(s.Packages[0].Kptfile)
	verdict, judged := s.assessment.Verdicts[f]
	switch {
	case function.Reasons != nil:
		function.State = NotReady
	case judged && s.assessment.Dumps > 0:
		function.State = State(verdict.State)
		if verdict.Reason != "" {
			function.Reasons = []string{verdict.Reason}
		}
	case !rendered:
		function.State, function.Reasons = NotReady, []string{"it has no package here yet; run `specialize fleet`"}
	}
	return function
}

// notReady is the package's own causes. One that has never been rendered has no gate to say that it is not ready.
func notReady(pkg *krm.Package) []string {
	if pkg.Kptfile == nil {
		return nil
	}
	if causes := pkg.NotReady(); len(causes) > 0 {
		return causes
	}
	if len(pkg.Gates())+len(pkg.Conditions().All()) == 0 && len(pkg.Of(nephio.Interface.Type(), nephio.DataNetwork.Type(), nephio.Dependency.Type())) > 0 {
		return []string{"it has not been rendered; run `specialize render`"}
	}
	return nil
}

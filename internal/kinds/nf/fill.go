package nf

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/parse"
	"github.com/specialize/specialize/lib/krm"
)

// SourceKinds returns the kinds of requirement that an NFDeployment takes.
func SourceKinds() []nephio.Kind {
	return []nephio.Kind{nephio.Capacity, nephio.DataNetwork, nephio.Dependency, nephio.Interface}
}

// Gone returns the conditions of requirements and Configs that the package no longer has. They are the only record of
// which entries in an NFDeployment were generated, as opposed to typed by its author, so they stay until Fill has run.
func Gone(pkg *krm.Package, conditions nephio.Conditions) []krm.Condition {
	kinds := append(SourceKinds(), nephio.Config)
	present := map[nephio.Ref]bool{}
	for _, kind := range kinds {
		for _, o := range kind.In(pkg) {
			present[nephio.RefOf(o)] = true
		}
	}
	return slices.DeleteFunc(conditions.All(), func(c krm.Condition) bool {
		return present[nephio.Ref(c.Type)] || !slices.ContainsFunc(kinds, nephio.Ref(c.Type).Is)
	})
}

// Owned returns the requirements of a kind whose owner is the NFDeployment.
func Owned(pkg *krm.Package, kind nephio.Kind, nf *krm.Object) []*krm.Object {
	ref := nephio.RefOf(nf)
	return slices.DeleteFunc(kind.In(pkg), func(o *krm.Object) bool { return nephio.OwnerOf(o) != ref })
}

// Waiting returns why the NFDeployment's requirements of the given kinds are not all done, or "".
func Waiting(pkg *krm.Package, conditions nephio.Conditions, nf *krm.Object, kinds ...nephio.Kind) string {
	for _, kind := range kinds {
		if cause := conditions.Cause(Refs(Owned(pkg, kind, nf))...); cause != "" {
			return cause
		}
	}
	return ""
}

// Fill writes the capacity, interfaces and network instances into nf, which may be a copy of the package's own. It
// changes only the entries that requirements account for, now or formerly.
func Fill(pkg *krm.Package, nf *krm.Object, gone []krm.Condition) {
	f := filler{spec: nf.Get("spec"), ours: map[nephio.Ref]bool{}, instances: map[string]*instance{}}
	for _, c := range gone {
		f.ours[nephio.Ref(c.Type)] = true
	}
	for _, o := range pkg.Of(nephio.Interface.Type(), nephio.DataNetwork.Type()) {
		f.ours[nephio.RefOf(o)] = true
	}
	fillCapacity(pkg, nf, slices.ContainsFunc(gone, func(c krm.Condition) bool { return nephio.Ref(c.Type).Is(nephio.Capacity) }))

	var interfaces []entry
	for _, o := range Owned(pkg, nephio.Interface, nf) {
		if network := networkOf(o); network != nephio.DefaultNetwork {
			interfaces = append(interfaces, interfaceEntry(o))
			f.instance(network).interfaces = append(f.instance(network).interfaces, o.Name())
		}
	}
	for _, o := range Owned(pkg, nephio.DataNetwork, nf) {
		if network := networkOf(o); network != "" {
			f.instance(network).dataNetworks = append(f.instance(network).dataNetworks, dataNetworkEntry(o))
		}
	}
	syncEntries(f.spec, "interfaces", interfaces, func(name string) bool { return f.ours[nephio.Interface.Ref(name)] })
	f.syncInstances()
}

type filler struct {
	spec      krm.Field
	ours      map[nephio.Ref]bool
	instances map[string]*instance
}

type instance struct {
	interfaces   []string
	dataNetworks []entry
}

func (f filler) instance(network string) *instance {
	if f.instances[network] == nil {
		f.instances[network] = &instance{}
	}
	return f.instances[network]
}

func networkOf(o *krm.Object) string { return o.Get("spec", "networkInstance", "name").Text() }

// entry is an item of a list of named things: its name, and the fields that are generated. An absent value is removed.
type entry struct {
	name   string
	fields []field
}

type field struct {
	key   string
	value krm.Value
}

func interfaceEntry(o *krm.Object) entry {
	var v4, v6 krm.Value
	for _, claim := range o.Get("status", "ipClaimStatus").Items() {
		value := krm.Map().With("address", krm.Str(claim.Get("prefix").Text())).With("gateway", krm.OptStr(claim.Get("gateway").Text()))
		if parse.Field(claim.Get("prefix"), parse.Prefix).Addr().Is6() {
			v6 = value
		} else {
			v4 = value
		}
	}
	return entry{o.Name(), []field{{"ipv4", v4}, {"ipv6", v6}, {"vlanID", o.Get("status", "vlanClaimStatus", "vlanID").Copy()}}}
}

func dataNetworkEntry(o *krm.Object) entry {
	pools := krm.SeqOf(o.Get("status", "pools").Items(), func(pool krm.Field) krm.Value {
		return krm.Map().With("prefix", krm.Str(pool.Get("ipClaim", "prefix").Text()))
	})
	return entry{o.Name(), []field{{"pool", pools.OrAbsent()}}}
}

// syncEntries makes the list under key hold the wanted entries, sorted by name, and no others of those that are ours.
func syncEntries(parent krm.Field, key string, want []entry, ours func(name string) bool) {
	wanted := make(map[string]bool, len(want))
	for _, e := range want {
		wanted[e.name] = true
	}
	have := map[string]bool{}
	parent.Get(key).DeleteItems(func(item krm.Field) bool {
		name := item.Get("name").Text()
		twice := have[name]
		have[name] = true
		return ours(name) && (twice || !wanted[name])
	})
	for _, e := range want {
		if !have[e.name] {
			parent.Get(key).Append(krm.Map().With("name", krm.Str(e.name)))
		}
	}
	items := map[string]krm.Field{}
	for _, item := range parent.Get(key).Items() {
		items[item.Get("name").Text()] = item
	}
	for _, e := range want {
		item, ok := items[e.name]
		for _, f := range e.fields {
			if ok && f.value.IsZero() {
				item.Delete(f.key)
			} else if ok {
				item.Get(f.key).Set(f.value)
			}
		}
	}
	sortOrDelete(parent, key)
}

func sortOrDelete(parent krm.Field, key string) {
	parent.Get(key).SortItems("name", strings.Compare)
	if parent.Get(key).IsList() && parent.Get(key).Len() == 0 {
		parent.Delete(key)
	}
}

func (f filler) syncInstances() {
	var want []entry
	for name := range f.instances {
		want = append(want, entry{name: name})
	}
	syncEntries(f.spec, "networkInstances", want, func(string) bool { return false })
	f.spec.Get("networkInstances").DeleteItems(func(item krm.Field) bool {
		before, mine := item.Len(), f.instances[item.Get("name").Text()]
		if mine == nil {
			mine = &instance{}
		}
		names := slices.DeleteFunc(item.Get("interfaces").Strings(), func(name string) bool { return f.ours[nephio.Interface.Ref(name)] })
		names = slices.Sorted(slices.Values(append(names, mine.interfaces...)))
		if len(names) == 0 {
			item.Delete("interfaces")
		} else {
			item.SetAfter("name", "interfaces", krm.SeqOf(names, krm.Str))
		}
		syncEntries(item, "dataNetworks", mine.dataNetworks, func(name string) bool { return f.ours[nephio.DataNetwork.Ref(name)] })
		return before > 1 && item.Len() == 1 // all that it held was ours, and has gone
	})
	sortOrDelete(f.spec, "networkInstances")
}

// FillRefs adds the Configs that the NFDeployment's Dependencies have injected to its parametersRefs, and removes
// those that are gone.
func FillRefs(pkg *krm.Package, nf *krm.Object, gone []krm.Condition) {
	refOf := func(item krm.Field) nephio.Ref {
		return nephio.Ref(item.Get("apiVersion").Text() + "." + item.Get("kind").Text() + "." + item.Get("name").Text())
	}
	drop := map[nephio.Ref]bool{}
	for _, c := range gone {
		drop[nephio.Ref(c.Type)] = nephio.Ref(c.Type).Is(nephio.Config)
	}
	spec := nf.Get("spec")
	listed := map[nephio.Ref]bool{}
	spec.Get("parametersRefs").DeleteItems(func(item krm.Field) bool {
		ref := refOf(item)
		twice := listed[ref]
		listed[ref] = !drop[ref]
		return twice || drop[ref]
	})
	for _, dependency := range Owned(pkg, nephio.Dependency, nf) {
		for _, item := range dependency.Get("status", "injected").Items() {
			if ref := refOf(item); !listed[ref] {
				listed[ref] = true
				t, name := ref.Split()
				spec.Get("parametersRefs").Append(krm.Map().With("name", krm.Str(name)).With("apiVersion", krm.Str(t.APIVersion)).With("kind", krm.Str(t.Kind)))
			}
		}
	}
	sortOrDelete(spec, "parametersRefs")
}

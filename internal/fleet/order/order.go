// Package order works out which packages of a site must run before which others.
package order

import (
	"cmp"
	"slices"

	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
)

// Reason is why one package comes after another. Where two contradict each other, the lower one wins.
type Reason int

// The reasons.
const (
	Declared Reason = iota
	CRD
	Webhook
	Namespace
	// Class is for what keeps an object pending until another package provides it. Argo CD would wait for such an object
	// without end, if the other package were in a later wave.
	Class
)

// The names of the needs of the reason Class.
const (
	addresses = "addresses for LoadBalancer Services"
	storage   = "a StorageClass"
)

// Need is something that one package uses and another can deploy: a kind, the webhooks of an API group, a Namespace, or a class.
type Need struct {
	Reason Reason
	Name   string
}

func compareNeeds(a, b Need) int {
	return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Name, b.Name))
}

// Summary is all that the order depends on among a package's objects. Both lists are sorted.
type Summary struct{ Provides, Needs []Need }

// Summarize reads the objects that a package deploys.
func Summarize(objects []*krm.Object) Summary {
	var s Summary
	for _, o := range objects {
		s.Provides = append(s.Provides, providedBy(o)...)
		if t := o.Type(); kubeapi.ScopeOf(t) == kubeapi.Unknown {
			s.Needs = append(s.Needs, Need{CRD, kindOf(o)}, Need{Webhook, t.Group()})
		}
		if class := classNeededBy(o); class != "" {
			s.Needs = append(s.Needs, Need{Class, class})
		}
		if o.Namespace() != "" {
			s.Needs = append(s.Needs, Need{Namespace, o.Namespace()})
		}
	}
	slices.SortFunc(s.Provides, compareNeeds)
	slices.SortFunc(s.Needs, compareNeeds)
	s.Provides = slices.Compact(s.Provides)
	s.Needs = slices.DeleteFunc(slices.Compact(s.Needs), func(n Need) bool {
		_, isOwn := slices.BinarySearchFunc(s.Provides, n, compareNeeds)
		return isOwn
	})
	return s
}

func kindOf(o *krm.Object) string { return o.Type().Kind + "." + o.Type().Group() }

func classNeededBy(o *krm.Object) string {
	switch kind := kindOf(o); {
	case kind == "Service." && o.Get("spec", "type").Text() == "LoadBalancer":
		return addresses
	case kind == "PersistentVolumeClaim.", kind == "StatefulSet.apps" && o.Get("spec", "volumeClaimTemplates").Len() > 0:
		return storage
	}
	return ""
}

// classProviders has what each kind provides.
var classProviders = map[string]string{
	"IPAddressPool.metallb.io": addresses, "CiliumLoadBalancerIPPool.cilium.io": addresses, "StorageClass.storage.k8s.io": storage,
}

func providedBy(o *krm.Object) []Need {
	switch class := classProviders[kindOf(o)]; {
	case class != "":
		return []Need{{Class, class}}
	case o.Is(layout.NamespaceType()):
		return []Need{{Namespace, o.Name()}}
	case o.Is(layout.CRDType()):
		return []Need{{CRD, o.Get("spec", "names", "kind").Text() + "." + o.Get("spec", "group").Text()}}
	case o.Type().Group() != "admissionregistration.k8s.io":
		return nil
	}
	var groups []Need
	for _, webhook := range o.Get("webhooks").Items() {
		for _, rule := range webhook.Get("rules").Items() {
			for _, group := range rule.Get("apiGroups").Strings() {
				groups = append(groups, Need{Webhook, group})
			}
		}
	}
	return groups
}

// Package is one package of a site.
type Package struct {
	Name string
	// After is the App's. It may name packages that this site does not have.
	After []string
	Summary
}

// Edge says that a package waits for another.
type Edge struct {
	Package string
	Why     Need
}

// String gives the reason.
func (e Edge) String() string {
	switch e.Why.Reason {
	case CRD:
		return e.Package + " deploys the CRD of " + e.Why.Name
	case Webhook:
		return e.Package + " deploys a webhook for " + e.Why.Name
	case Namespace:
		return e.Package + " deploys the Namespace " + e.Why.Name
	case Class:
		return e.Package + " deploys " + e.Why.Name
	default:
		return e.Package + " is named in the App's after"
	}
}

// Graph has the packages that each package of a site waits for. It has no cycle.
type Graph map[string][]Edge

// Of returns the order of a site's packages. It leaves out an edge that would close a cycle.
func Of(packages []Package) Graph {
	providers := map[Need][]string{}
	for _, p := range packages {
		providers[Need{Declared, p.Name}] = []string{p.Name}
		for _, provided := range p.Provides {
			providers[provided] = append(providers[provided], p.Name)
		}
	}
	g := Graph{}
	for _, p := range packages {
		for _, name := range p.After {
			g.add(p.Name, Need{Declared, name}, providers)
		}
	}
	for _, reason := range []Reason{CRD, Webhook, Namespace, Class} {
		for _, p := range packages {
			for _, need := range p.Needs {
				if need.Reason == reason {
					g.add(p.Name, need, providers)
				}
			}
		}
	}
	return g
}

func (g Graph) add(name string, need Need, providers map[Need][]string) {
	for _, provider := range providers[need] {
		isKnown := slices.ContainsFunc(g[name], func(e Edge) bool { return e.Package == provider })
		if !isKnown && !g.reaches(provider, name, map[string]bool{}) {
			g[name] = append(g[name], Edge{provider, need})
		}
	}
}

func (g Graph) reaches(from, to string, seen map[string]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(g[from], func(e Edge) bool { return g.reaches(e.Package, to, seen) })
}

// Starts gives the earliest step at which each package can start, given the number of steps that each takes. One that
// waits for none starts at 0.
func (g Graph) Starts(steps map[string]int) map[string]int {
	starts := map[string]int{}
	var startOf func(name string) int
	startOf = func(name string) int {
		if _, known := starts[name]; !known {
			for _, e := range g[name] {
				starts[name] = max(starts[name], startOf(e.Package)+steps[e.Package])
			}
		}
		return starts[name]
	}
	for name := range g {
		startOf(name)
	}
	return starts
}

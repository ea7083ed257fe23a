package mnnvl

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// The annotations of a generated ComputeDomain. They are the only trace of what was added to its workload.
const (
	ownerKey  = workload.DomainOwnerKey
	rackedKey = "specialize.krm/mnnvl-same-rack"
)

// ownerRef is the value of ownerKey, such as Job.batch/train.
func ownerRef(o *krm.Object) string { return o.Type().Kind + "." + o.Type().Group() + "/" + o.Name() }

func ownerName(domain *krm.Object) string {
	_, name, _ := strings.Cut(domain.Annotation(ownerKey), "/")
	return name
}

type scoped struct{ namespace, name string }

// domains holds the ComputeDomains that earlier runs left in a package, and those that this one wants.
type domains struct {
	pkg     *krm.Package
	byOwner map[scoped]*krm.Object
	// orphans has, by template, those whose workload has been deleted, renamed or moved; moved has their owners.
	orphans map[string]*krm.Object
	moved   map[string]bool

	wanted []*krm.Object
	takers map[scoped]*krm.Object
}

func newDomains(pkg *krm.Package, workloads []*krm.Object) *domains {
	d := &domains{
		pkg: pkg, byOwner: map[scoped]*krm.Object{}, orphans: map[string]*krm.Object{}, moved: map[string]bool{},
		takers: map[scoped]*krm.Object{},
	}
	present := map[scoped]bool{}
	for _, o := range workloads {
		present[scoped{o.Namespace(), ownerRef(o)}] = true
	}
	for _, o := range pkg.Of(workload.DomainType()) {
		switch owner := (scoped{o.Namespace(), o.Annotation(ownerKey)}); {
		case owner.name == "":
		case present[owner]:
			d.byOwner[owner] = o
		default:
			d.orphans[workload.ChannelOf(o).Text()], d.moved[owner.name] = o, true
		}
	}
	return d
}

func (d *domains) current(w *workloadObject) *krm.Object {
	return d.byOwner[scoped{w.object.Namespace(), ownerRef(w.object)}]
}

// mayServe reports whether an earlier run can have connected a workload that has not opted in.
func (d *domains) mayServe(w *workloadObject) bool {
	return d.current(w) != nil || d.moved[ownerRef(w.object)]
}

// madeFor returns the domain behind a channel template, if an earlier run generated it for this workload.
func (d *domains) madeFor(w *workloadObject, template string) *krm.Object {
	if o := d.current(w); o != nil && workload.ChannelOf(o).Text() == template {
		return o
	}
	if o := d.orphans[template]; o != nil && (w.wish != workload.No || o.Annotation(ownerKey) == ownerRef(w.object)) {
		return o
	}
	return nil
}

// want asks for a workload's ComputeDomain, and returns the name of its channel template.
func (d *domains) want(w *workloadObject, known workload.Devices, racked bool) (string, error) {
	id, field := w.object.ID(), w.object.Get("metadata", "name")
	at, template := scoped{id.Namespace, id.Name}, id.Name+"-channel"
	if id.Name == "" {
		return "", workload.NeedsName(w.object, workload.DomainKind)
	}
	if len(content.IsDNS1123Subdomain(template)) > 0 {
		return "", field.Errorf("%q cannot name a ComputeDomain and its channel; use at most %d lower-case letters, digits, hyphens and dots",
			id.Name, content.DNS1123SubdomainMaxLength-len("-channel"))
	}
	theirs := func(kind, name string) *krm.Object {
		if o := known.Find(kind, id.Namespace, name); o != nil && !workload.IsGeneratedDomain(o) {
			return o
		}
		return nil
	}
	if taker := cmp.Or(d.takers[at], theirs(workload.DomainKind, id.Name), theirs(workload.TemplateKind, template)); taker != nil {
		return "", field.Errorf("gives the ComputeDomain %s with the channel template %s, but the name is taken by %s; rename one of them",
			id.Name, template, taker)
	}

	nodes := 0
	if old := d.current(w); old != nil {
		nodes = old.Get("spec", "numNodes").Int() // an older driver needs the real count, which only a person knows
	}
	domain := krm.New(workload.DomainType(), id.Name).SetNamespace(id.Namespace).SetAnnotation(ownerKey, ownerRef(w.object))
	if racked {
		domain.SetAnnotation(rackedKey, "true")
	}
	domain.Get("spec", "numNodes").Set(krm.Int(nodes))
	workload.ChannelOf(domain).Set(krm.Str(template))
	d.wanted, d.takers[at] = append(d.wanted, domain), w.object
	return template, nil
}

func (d *domains) sync() error {
	have, err := d.pkg.Sync(krm.Generated{Want: d.wanted, Owns: workload.IsGeneratedDomain})
	for i, o := range have { // Sync keeps what is no longer wanted of these
		o.SetNamespace(d.wanted[i].Namespace()).SetAnnotation(rackedKey, d.wanted[i].Annotation(rackedKey))
	}
	return err
}

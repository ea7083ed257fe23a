// Package nad writes a NetworkAttachmentDefinition for each Interface whose claims are answered.
package nad

import (
	"cmp"
	_ "embed"
	"errors"
	"slices"

	"github.com/specialize/specialize/internal/alloc"
	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/nodelinks"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

type settings struct {
	NAT bool `key:"nat" site:"true" help:"The functions hide their pools behind NAT, so ipvlan can carry them"`
}

// Function returns nad.
func Function() function.Function {
	info := function.Info{
		Name: "nad", Summary: "Write a NetworkAttachmentDefinition for each Interface", Doc: doc,
		Example: "specialize nad upf",
	}
	return function.New(info, func(c *function.Call[settings]) error {
		routesFor := alloc.Routes(c.List)
		usesOf := map[string][]nodelinks.Use{}
		err := nephio.ForEach(c.List, []nephio.Kind{nephio.Interface}, func(pkg *krm.Package, conditions nephio.Conditions) error {
			chosen, err := c.SettingsFor(pkg)
			if err != nil {
				return err
			}
			w := newWriter(c.Context, pkg, conditions)
			err = w.write(routesFor(pkg), chosen)
			if w.unusable == nil {
				usesOf[w.cluster.Name] = append(usesOf[w.cluster.Name], nodelinks.UsesIn(pkg, cni.ReadAll(pkg))...)
			}
			return err
		})
		return errors.Join(err, nodelinks.CheckClusters(usesOf))
	})
}

// writer writes the NADs of one package.
type writer struct {
	*function.Context
	pkg        *krm.Package
	conditions nephio.Conditions
	cluster    workloadcluster.Cluster
	unusable   error
	claimsOf   map[nephio.Ref][]*krm.Object
	// conditionOf has the condition that `interface` has made for each NAD, which older packages have under another name.
	conditionOf map[nephio.Ref]nephio.Ref
	nads        nf.Children
	live        map[nephio.Ref]bool
}

func newWriter(c *function.Context, pkg *krm.Package, conditions nephio.Conditions) *writer {
	w := &writer{
		Context: c, pkg: pkg, conditions: conditions,
		claimsOf: map[nephio.Ref][]*krm.Object{}, conditionOf: map[nephio.Ref]nephio.Ref{}, live: map[nephio.Ref]bool{},
		nads: nf.Children{Parent: nephio.Interface, Kinds: []nephio.Kind{nephio.NAD}, Keep: map[nephio.Ref]bool{}},
	}
	w.cluster, w.unusable = workloadcluster.Of(pkg)
	for _, claim := range pkg.Of(nephio.IPClaim.Type(), nephio.VLANClaim.Type()) {
		if owner := nephio.OwnerOf(claim); claim.Annotation(nephio.DeleteKey) != "true" {
			w.claimsOf[owner] = append(w.claimsOf[owner], claim)
		}
	}
	for _, c := range conditions.All() {
		if nephio.Ref(c.Type).Is(nephio.NAD) {
			w.conditionOf[nephio.Ref(c.Reason)] = nephio.Ref(c.Type)
		}
	}
	return w
}

func (w *writer) write(routesOf func(network string) networks.Routes, chosen settings) error {
	var interfaces []*answered
	for _, a := range nf.Attachments(w.pkg) {
		if i := w.answer(a); i != nil {
			interfaces = append(interfaces, i)
		}
	}
	divideRoutes(interfaces, routesOf)
	w.Fail(sharedRoutes(slices.DeleteFunc(slices.Clone(interfaces), (*answered).HasOwnNAD)))

	nodeNetwork := nodelinks.IsOn(w.pkg)
	var written []*answered
	for _, i := range interfaces {
		if !chosen.NAT {
			w.Fail(i.checkPools(w.pkg))
		}
		w.Fail(i.checkName(w.cluster.Name, nodeNetwork))
		if i.HasOwnNAD() {
			continue
		}
		w.Warn(i.warning())
		written = append(written, i)
		nad := nf.NewDeployable(nephio.NAD, i.NAD().Name(), i.Object)
		nad.Get("spec", "config").Set(krm.Str(i.link.Config(i.addresses, i.routes)))
		w.nads.Want = append(w.nads.Want, nad)
	}
	w.nads.DeleteConditions(w.conditions, w.live)
	nads, err := w.nads.Sync(w.pkg, "spec.config")
	if err != nil {
		return err
	}
	for n, nad := range nads {
		nad.SetAnnotation(cni.ResourceKey, written[n].link.Resource).SetAnnotation(cni.MasterKey, written[n].hiddenMaster(nodeNetwork))
	}
	return nil
}

// answer sets the condition of an Interface's NAD. It returns nil if no NAD is to be written now.
func (w *writer) answer(a nf.Attachment) *answered {
	owner := nephio.RefOf(a.Object)
	claims, condition := w.claimsOf[owner], w.conditionOf[owner]
	w.live[condition] = true
	cause := a.Obstacle(w.cluster, w.unusable)
	if cause == "" && a.NAD() == "" {
		return nil
	}
	if len(claims) == 0 && (a.Tagged || len(a.Families) > 0) {
		cause = cmp.Or(cause, nephio.Pending(owner))
	}
	cause = cmp.Or(cause, w.conditions.Cause(nf.Refs(claims)...), nf.NoNamespace(a.Object))
	if cause != "" {
		w.nads.Keep[owner] = true
		if condition != "" {
			w.conditions.Wait(condition, owner, cause)
		}
		return nil
	}
	condition = cmp.Or(condition, a.NAD())
	w.conditions.Done(condition, owner)
	w.live[condition] = true
	a.Resource = cmp.Or(a.Resource, w.earlierResource(a))
	return readAnswers(a, w.cluster.Master, claims)
}

// earlierResource returns the resource that the Interface's NAD names already. A person may have typed it there, so it
// stays for as long as the CNI does.
func (w *writer) earlierResource(a nf.Attachment) string {
	for _, nad := range nephio.NAD.In(w.pkg) {
		if nephio.OwnerOf(nad) != nephio.RefOf(a.Object) {
			continue
		}
		if definition, err := cni.Read(nad); err != nil || definition.Plugin == a.CNI {
			return nad.Annotation(cni.ResourceKey)
		}
	}
	return ""
}

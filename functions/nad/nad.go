// Package nad writes a NetworkAttachmentDefinition for each Interface whose claims are answered.
package nad

import (
	"cmp"
	_ "embed"
	"errors"

	"github.com/specialize/specialize/functions/internal/cni"
	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/networks"
	"github.com/specialize/specialize/functions/internal/nodelinks"
	"github.com/specialize/specialize/functions/internal/planner"
	"github.com/specialize/specialize/functions/internal/readiness"
	"github.com/specialize/specialize/functions/internal/requirements"
	"github.com/specialize/specialize/functions/internal/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

// Function returns nad.
func Function() function.Function {
	info := function.Info{Name: "nad", Summary: "Write a NetworkAttachmentDefinition for each Interface", Doc: doc}
	return function.New(info, func(c *function.Call[struct{}]) error {
		routesFor := planner.Routes(c.List)
		usesOf := map[string][]nodelinks.Use{}
		err := readiness.ForEach(c.List, []nephioapi.Kind{nephioapi.Interface}, func(pkg *krm.Package, conditions readiness.Conditions) error {
			w := newWriter(c.Context, pkg, conditions)
			err := w.write(routesFor(pkg))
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
	conditions readiness.Conditions
	cluster    workloadcluster.Cluster
	unusable   error
	claimsOf   map[nephioapi.Ref][]*krm.Object
	// conditionOf has the condition that `interface` has made for each NAD, which older packages have under another name.
	conditionOf map[nephioapi.Ref]nephioapi.Ref
	nads        requirements.Children
	live        map[nephioapi.Ref]bool
}

func newWriter(c *function.Context, pkg *krm.Package, conditions readiness.Conditions) *writer {
	w := &writer{
		Context: c, pkg: pkg, conditions: conditions,
		claimsOf: map[nephioapi.Ref][]*krm.Object{}, conditionOf: map[nephioapi.Ref]nephioapi.Ref{}, live: map[nephioapi.Ref]bool{},
		nads: requirements.Children{Parent: nephioapi.Interface, Kinds: []nephioapi.Kind{nephioapi.NAD}, Keep: map[nephioapi.Ref]bool{}},
	}
	w.cluster, w.unusable = workloadcluster.Of(pkg)
	for _, claim := range pkg.Of(nephioapi.IPClaim.Type(), nephioapi.VLANClaim.Type()) {
		if owner := nephioapi.OwnerOf(claim); claim.Annotation(nephioapi.DeleteKey) != "true" {
			w.claimsOf[owner] = append(w.claimsOf[owner], claim)
		}
	}
	for _, c := range conditions.All() {
		if nephioapi.Ref(c.Type).Is(nephioapi.NAD) {
			w.conditionOf[nephioapi.Ref(c.Reason)] = nephioapi.Ref(c.Type)
		}
	}
	return w
}

func (w *writer) write(routesOf func(network string) networks.Routes) error {
	var interfaces []*answered
	for _, a := range requirements.Attachments(w.pkg) {
		if i := w.answer(a); i != nil {
			interfaces = append(interfaces, i)
		}
	}
	divideRoutes(interfaces, routesOf)
	w.Warn(sharedRoutes(interfaces))

	nodeNetwork := nodelinks.IsOn(w.pkg)
	for _, i := range interfaces {
		w.Warn(i.warning(w.pkg))
		w.Fail(i.checkName(w.cluster.Name, nodeNetwork))
		nad := requirements.NewDeployable(nephioapi.NAD, i.NAD().Name(), i.Object)
		nad.Get("spec", "config").Set(krm.Str(i.link.Config(i.addresses, i.routes)))
		w.nads.Want = append(w.nads.Want, nad)
	}
	w.nads.DeleteConditions(w.conditions, w.live)
	written, err := w.nads.Sync(w.pkg, "spec.config")
	if err != nil {
		return err
	}
	for n, nad := range written {
		nad.SetAnnotation(cni.ResourceKey, interfaces[n].link.Resource).SetAnnotation(cni.MasterKey, interfaces[n].hiddenMaster(nodeNetwork))
	}
	return nil
}

// answer sets the condition of an Interface's NAD. It returns nil if no NAD is to be written now.
func (w *writer) answer(a requirements.Attachment) *answered {
	owner := nephioapi.RefOf(a.Object)
	claims, condition := w.claimsOf[owner], w.conditionOf[owner]
	w.live[condition] = true
	cause := a.Obstacle(w.cluster, w.unusable)
	if cause == "" && a.NAD() == "" {
		return nil
	}
	if len(claims) == 0 && (a.Tagged || len(a.Families) > 0) {
		cause = cmp.Or(cause, readiness.Pending(owner))
	}
	cause = cmp.Or(cause, w.conditions.Cause(requirements.Refs(claims)...), requirements.NoNamespace(a.Object))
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
func (w *writer) earlierResource(a requirements.Attachment) string {
	for _, nad := range nephioapi.NAD.In(w.pkg) {
		if nephioapi.OwnerOf(nad) != nephioapi.RefOf(a.Object) {
			continue
		}
		if definition, err := cni.Read(nad); err != nil || definition.Plugin == a.CNI {
			return nad.Annotation(cni.ResourceKey)
		}
	}
	return ""
}

package audit

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/ledger"
	"github.com/specialize/specialize/lib/krm"
)

// Held lists the values that a generated package shows.
type Held struct {
	// Uses may have holders that name no package or cluster. See [ledger.Entry.HeldBy].
	Uses []*ledger.Entry
	// Granted is its slice, or the copy of that on its Kptfile, or nil. Without it the values come from Deployments.
	Granted     *ledger.Plan
	Deployments []nf.Deployment
}

// HeldBy reads the values among a generated package's objects, or in its slice.
func HeldBy(objects []*krm.Object) *Held {
	held := &Held{}
	for _, o := range objects {
		slice := sliceIn(o)
		if slice != nil {
			granted := siteplan.Read(slice)
			return &Held{Uses: ofSlice(slice, granted).Uses, Granted: granted}
		}
		if nephio.NFDeployment.Is(o) {
			deployment := nf.ReadDeployment(o.Root())
			held.Deployments = append(held.Deployments, deployment)
			held.Uses = append(held.Uses, new(Package).usesOf(deployment)...)
		}
	}
	return held
}

// sliceIn returns the object if it is a slice, the slice that it holds if it is a Kptfile, and otherwise nil.
func sliceIn(o *krm.Object) *krm.Object {
	if siteplan.IsSlice(o) {
		return o
	}
	spec, err := krm.ValueOf(json.RawMessage(o.Annotation(layout.GrantedKey)))
	if !o.Is(krm.Kptfile()) || o.Annotation(layout.GrantedKey) == "" || err != nil {
		return nil
	}
	slice := krm.New(siteplan.Type(), o.Name())
	slice.Path = o.Path
	slice.Get("spec").Set(spec)
	return slice
}

// GrantedText returns a slice's values as the annotation [layout.GrantedKey] holds them.
func GrantedText(slice *krm.Object) string {
	spec := slice.Clone().Get("spec")
	spec.Delete("peers")
	for _, network := range spec.Get("networks").Entries() {
		for key := range maps.Collect(network.Entries()) {
			if !slices.Contains(ledger.Sections(), ledger.Section(key)) {
				network.Delete(key) // routes, which are the same for every site
			}
		}
	}
	return string(spec.JSON())
}

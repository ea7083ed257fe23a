package app

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/krm"
)

// CheckReached refuses an interface or a pool that is given to a chart and shows in none of the package's objects. The chart
// then ignores the key that it was given under, or the part that would use it is switched off.
func (a *App) CheckReached(g *Grants, values helm.Values, pkg *krm.Package) error {
	if len(values) == 0 {
		return nil
	}
	given, deployed := reference.AsText(values), deployedText(pkg)
	var errs []error
	check := func(field string, marks ...string) {
		isIn := func(text string) bool {
			return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
		}
		if isIn(given) && !isIn(deployed) {
			errs = append(errs, Origin{app: a, field: field, dir: pkg.Dir}.Errorf("", "is never used, since the chart puts the values "+
				"that refer to it into no object; check their keys against the chart's values.yaml, or take it out"))
		}
	}
	for _, i := range g.Interfaces {
		if !slices.ContainsFunc(a.Interfaces, func(own Interface) bool { return own.Name == i.Name }) {
			continue
		}
		marks := []string{i.NAD}
		for _, address := range i.Addresses {
			marks = append(marks, address.Prefix.Addr().String())
		}
		check("spec.interfaces."+i.Name, marks...)
	}
	for _, p := range g.Pools {
		if slices.ContainsFunc(a.Pools, func(own Pool) bool { return own.Name == p.Name }) {
			check("spec.pools."+p.Name, p.Prefix.Addr().String())
		}
	}
	return errors.Join(errs...)
}

// deployedText returns the objects of a package as text, less the NetworkAttachmentDefinitions that we have written.
func deployedText(pkg *krm.Package) string {
	var text strings.Builder
	for _, o := range pkg.Tree() {
		if o.IsLocalConfig() || o.Is(krm.Kptfile()) || o.Is(layout.CRDType()) || nephio.OwnerOf(o).Is(nephio.Interface) {
			continue
		}
		text.Write(o.Root().JSON())
		if !secret.Is(o) || !o.Get("data").IsMap() {
			continue
		}
		for _, value := range o.Get("data").StringMap() {
			decoded, _ := base64.StdEncoding.DecodeString(value) // the check of objects refuses what is not base64
			text.Write(decoded)
		}
	}
	return text.String()
}

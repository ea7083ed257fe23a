package change

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/gitops"
	"github.com/specialize/specialize/internal/kinds/apicheck"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// dataKinds has the kinds whose deletion takes data or other objects with it, by group and kind.
var dataKinds = []string{"/PersistentVolumeClaim", "/PersistentVolume", "/Namespace", "apps/StatefulSet", "apiextensions.k8s.io/CustomResourceDefinition"}

// HoldsData reports whether deleting an object loses something that git cannot bring back.
func HoldsData(o *krm.Object) bool {
	if layout.IsSparedNamespace(o) {
		return false // its marks keep every GitOps tool from deleting it
	}
	return slices.Contains(dataKinds, o.Type().Group()+"/"+o.Type().Kind) || strings.EqualFold(strings.TrimSpace(o.Annotation("helm.sh/resource-policy")), "keep")
}

// losses returns a change for each object with data that leaves its cluster, and for each CRD that leaves under its objects.
func losses(objects List, now *Snapshot, api *apicheck.Checker) List {
	var list List
	for _, c := range objects {
		if c.Before == nil || c.After != nil && c.Sort != Recreated || !HoldsData(c.Before) {
			continue
		}
		// Several packages can declare one Namespace.
		isSame := func(o *krm.Object) bool { return keyOf(c.Name, o) == keyOf(c.Name, c.Before) }
		if slices.ContainsFunc(now.Site(c.Name.Cluster, c.Object.Kind), isSame) {
			continue
		}
		loss := Change{Sort: Deleted, Name: c.Name, Object: c.Object, File: c.File, Before: c.Before}
		if c.Before.Is(layout.CRDType()) {
			defined := api.TypeDefinedBy(c.Before)
			if slices.ContainsFunc(now.Site(c.Name.Cluster, defined.Kind), func(o *krm.Object) bool { return o.Is(defined) }) {
				loss.Sort, loss.Field = Orphaned, defined.Kind
			}
		}
		list = append(list, loss)
	}
	return list
}

// immutables returns a change for each edit that the API server would refuse. Sites share their objects, and so the work.
func immutables(objects List, now *Snapshot, api *apicheck.Checker) (List, error) {
	found := make([][]string, len(objects))
	definitions := map[string][]*krm.Object{}
	isEdit := func(c Change) bool { return c.Sort == Edited && c.Before != nil && c.After != nil }
	for _, c := range objects {
		if _, known := definitions[c.Name.Cluster]; !known && isEdit(c) && apicheck.MayBeCustom(c.Object.Type) {
			definitions[c.Name.Cluster] = now.Site(c.Name.Cluster, layout.CRDType().Kind)
		}
	}
	err := parallel.Each(len(objects), func(i int) error {
		if c := objects[i]; isEdit(c) {
			found[i] = api.Immutable(c.Before, c.After, definitions[c.Name.Cluster])
		}
		return nil
	})
	var list List
	for i, c := range objects {
		if found[i] == nil {
			continue
		}
		c.Sort, c.Field = Immutable, strings.Join(found[i], ", ")
		if !isReplacedBy(now.Tool, c.After) {
			c.Command = diag.KubectlDelete(c.Name.Cluster, c.Object)
		}
		if c.Command != "" && c.Object.Kind == "StatefulSet" {
			c.Command += " --cascade=orphan" // which keeps its pods and their claims
		}
		list = append(list, c)
	}
	return list, err
}

// isReplacedBy reports whether an object has a GitOps tool's mark for replacement. If the tool is not known, any mark counts.
// None counts where replacing would delete data.
func isReplacedBy(tool gitops.Tool, o *krm.Object) bool {
	if HoldsData(o) && o.Type().Kind != "StatefulSet" {
		return false
	}
	const force = "kustomize.toolkit.fluxcd.io/force"
	options := strings.Split(strings.ReplaceAll(o.Annotation("argocd.argoproj.io/sync-options"), " ", ""), ",")
	marks := map[gitops.Tool]bool{
		gitops.Flux: strings.EqualFold(o.Annotation(force), "enabled") || strings.EqualFold(o.Clone().Labels()[force], "enabled"),
		gitops.Argo: slices.Contains(options, "Force=true") || o.Annotation("argocd.argoproj.io/hook") != "",
	}
	return marks[tool] || tool == "" && (marks[gitops.Flux] || marks[gitops.Argo])
}

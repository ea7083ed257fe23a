package kubeversion

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

const approval = "api-approved.kubernetes.io"

// perVersion is what a v1beta1 CustomResourceDefinition can say once for all of its versions.
var perVersion = [...]struct{ shared, own string }{
	{"validation", "schema"}, {"subresources", "subresources"}, {"additionalPrinterColumns", "additionalPrinterColumns"},
}

func convertDefinition(f *fitting, _, to api) {
	if spec := f.object.Get("spec"); to.isStable() {
		f.raiseDefinition(spec)
	} else {
		lowerDefinition(spec)
	}
}

func (f *fitting) raiseDefinition(spec krm.Field) {
	if spec.Get("versions").Len() == 0 {
		if spec.Get("version").Text() == "" {
			f.fail(spec, "has neither version nor versions; add one")
			return
		}
		spec.SetAfter("version", "versions", krm.Seq(krm.Map()))
		for _, only := range spec.Get("versions").Items() {
			spec.CopyEntry("version", only, "name")
			only.Merge(krm.Map().With("served", krm.Bool(true)).With("storage", krm.Bool(true)))
		}
	}
	spec.Delete("version")
	setDefault(spec.Get("scope"), krm.Str("Namespaced"))

	// A definition that pruned already had to have structural schemas. The others' are mended where they stand, so
	// that messages name the fields that the user sees.
	versions := spec.Get("versions").Items()
	if keep := spec.Get("preserveUnknownFields"); !keep.Exists() || keep.Bool() {
		spec.Delete("preserveUnknownFields")
		shared := spec.Get("validation", "openAPIV3Schema")
		if shared.Exists() {
			f.structureRoot(shared)
		} else {
			spec.Delete("validation")
		}
		for _, version := range versions {
			if own := version.Get("schema", "openAPIV3Schema"); own.Exists() || !shared.Exists() {
				setDefault(own, krm.Map())
				f.structureRoot(version.Get("schema", "openAPIV3Schema"))
			}
		}
	}
	for _, key := range perVersion {
		for _, version := range versions {
			if spec.Get(key.shared).Exists() && version.Get(key.own).Len() == 0 {
				spec.CopyEntry(key.shared, version, key.own)
			}
		}
		spec.Delete(key.shared)
	}
	renameColumns(versions, "JSONPath", "jsonPath")

	if conversion := spec.Get("conversion"); conversion.Get("strategy").Text() == "Webhook" {
		if reviews := conversion.Get("conversionReviewVersions"); reviews.Len() == 0 {
			reviews.Set(krm.Seq(krm.Str("v1beta1")))
		}
		conversion.Nest("webhook", "webhookClientConfig", "conversionReviewVersions")
		conversion.Get("webhook").Rename("webhookClientConfig", "clientConfig")
	} else {
		conversion.Delete("webhookClientConfig")
		conversion.Delete("conversionReviewVersions")
	}

	group := "." + spec.Get("group").Text()
	if (strings.HasSuffix(group, ".k8s.io") || strings.HasSuffix(group, ".kubernetes.io")) && f.object.Annotation(approval) == "" {
		f.mend(krm.Warning, spec.Get("group"), "marked as unapproved, which you should replace with the approval's URL if there is one",
			"belongs to the Kubernetes project, for which v1 requires the annotation %s", approval)
		f.object.SetAnnotation(approval, "unapproved, converted from v1beta1")
	}
}

func lowerDefinition(spec krm.Field) {
	versions := spec.Get("versions").Items()
	if len(versions) == 0 {
		spec.Get("versions").Failf("is empty; add a version")
		return
	}
	renameColumns(versions, "jsonPath", "JSONPath")
	spec.SetAfter("group", "version", krm.Str(versions[0].Get("name").Text()))
	for _, key := range perVersion { // v1beta1 refuses versions that all say the same
		first := versions[0].Get(key.own).Copy()
		if !slices.ContainsFunc(versions, func(version krm.Field) bool { return !version.Get(key.own).Equal(first) }) {
			versions[0].CopyEntry(key.own, spec, key.shared)
			for _, version := range versions {
				version.Delete(key.own)
			}
		}
	}
	setDefault(spec.Get("preserveUnknownFields"), krm.Bool(false))
	spec.Get("conversion", "webhook").Rename("clientConfig", "webhookClientConfig")
	spec.Get("conversion").Unnest("webhook")
}

func renameColumns(versions []krm.Field, from, to string) {
	for _, version := range versions {
		for _, column := range version.Get("additionalPrinterColumns").Items() {
			column.Rename(from, to)
		}
	}
}

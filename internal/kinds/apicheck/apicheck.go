// Package apicheck tells whether a Kubernetes API server would take an object, and whether it would take it in the place
// of an earlier one. Built-in kinds are checked against the types of k8s.io/api, and custom resources against their CRD,
// with the validators that the server itself uses.
package apicheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

// UncheckedKey marks an object that is not checked: a partial one for server-side apply, or one for a vendor's own server.
const UncheckedKey = "specialize.krm/unchecked"

// Newest is the minor release of Kubernetes whose types are built in.
const Newest = 37

// Fault is one reason why a server would refuse an object.
type Fault struct {
	Field string
	// Detail carries on from the field's name, and ends with the way out.
	Detail string
	// IsUnknown is true for a kind, a field or a choice that a release after [Newest] may have.
	IsUnknown bool
	// Since is the first minor release that refuses the object, or 0 if all do.
	Since int
}

// Checker checks each object once. It knows an object by its address, so equal objects should be shared. It only reads
// clones of them. The zero value is ready, and many goroutines may use it.
type Checker struct{ memory driver.Memory }

// Check returns an object's faults. definitions holds the CRDs of its cluster. A custom resource whose CRD is not among
// them has only its metadata checked.
func (c *Checker) Check(o *krm.Object, definitions []*krm.Object) []Fault {
	type key struct{ object, definition *krm.Object }
	if o.Annotation(UncheckedKey) == "true" {
		return nil
	}
	definition := c.DefinitionOf(o.Type(), definitions)
	if definition == nil {
		if meant := c.mistypedFor(o.Type(), definitions); meant != nil {
			detail := fmt.Sprintf("is %s of %s, which no CRD of the site defines; write the kind and the group of %s", o.Type().Kind, o.Type().Group(), meant)
			return []Fault{{Field: "kind", Detail: detail}}
		}
	}
	return driver.Remember(&c.memory, key{o, definition}, func() []Fault {
		own := o.Clone()
		switch {
		case secret.IsEncrypted(own):
			return nil // the server sees what the GitOps tool decrypts
		case definition != nil:
			return c.schemaOf(definition, o.Type()).check(own)
		case isBuiltIn(o.Type()):
			return checkBuiltIn(own)
		}
		return checkMetadata(own)
	})
}

// DefinitionOf returns the CRD that defines a type, or nil.
func (c *Checker) DefinitionOf(t krm.Type, definitions []*krm.Object) *krm.Object {
	for _, definition := range definitions {
		if _, group, _ := strings.Cut(definition.Name(), "."); group == t.Group() && c.TypeDefinedBy(definition).Is(t) {
			return definition
		}
	}
	return nil
}

// mistypedFor returns the CRD whose kind or group a custom type is a slip for, or nil.
func (c *Checker) mistypedFor(t krm.Type, definitions []*krm.Object) *krm.Object {
	if len(definitions) == 0 || isBuiltIn(t) {
		return nil
	}
	for _, definition := range definitions {
		defined := c.TypeDefinedBy(definition)
		if t.Group() == defined.Group() && diag.IsLikelyTypo(t.Kind, defined.Kind) || t.Kind == defined.Kind && diag.IsLikelyTypo(t.Group(), defined.Group()) {
			return definition
		}
	}
	return nil
}

// TypeDefinedBy returns the group and the kind that a CRD defines.
func (c *Checker) TypeDefinedBy(definition *krm.Object) krm.Type {
	type key struct{ definition *krm.Object }
	return driver.Remember(&c.memory, key{definition}, func() krm.Type {
		spec := definition.Clone().Get("spec")
		return krm.Type{APIVersion: spec.Get("group").Text() + "/v1", Kind: spec.Get("names", "kind").Text()}
	})
}

// MayBeCustom reports whether a CRD could define the type.
func MayBeCustom(t krm.Type) bool {
	return strings.Contains(t.Group(), ".") && !t.Is(layout.CRDType()) && newOf(t) == nil
}

// faultsOf words the errors of Kubernetes' validators. It quotes no value of a Secret.
func faultsOf(o *krm.Object, errs field.ErrorList) []Fault {
	var faults []Fault
	for _, err := range errs {
		fault := Fault{Field: strings.TrimPrefix(err.Field, "<nil>"), IsUnknown: err.Origin == builtInChoice}
		value := ""
		switch err.BadValue.(type) {
		case string, bool, int, int32, int64, float64, intstr.IntOrString:
			if !secret.Is(o) || strings.HasPrefix(err.Field, "metadata.name") {
				value = fmt.Sprintf(" %.80q", textOf(err.BadValue))
			}
		}
		switch err.Type {
		case field.ErrorTypeRequired:
			fault.Detail = "is missing" + because(err.Detail) + "; add it"
		case field.ErrorTypeDuplicate:
			fault.Detail = "repeats" + cmp.Or(value, " an earlier item") + ", which the API server refuses; keep one of them"
		default:
			fault.Detail = "is" + cmp.Or(value, " not valid") + ", which the API server refuses" + because(err.Detail) + "; correct it"
		}
		faults = append(faults, fault)
	}
	// The validators go through maps in no fixed order.
	slices.SortStableFunc(faults, func(a, b Fault) int { return strings.Compare(a.Field+" "+a.Detail, b.Field+" "+b.Detail) })
	return faults
}

func textOf(value any) string {
	if either, ok := value.(intstr.IntOrString); ok {
		return either.String()
	}
	return fmt.Sprint(value)
}

// because returns a validator's reason in brackets, without the regular expression that some end with.
func because(reason string) string {
	reason, _, _ = strings.Cut(reason, " (e.g. ")
	if reason == "" {
		return ""
	}
	return " (" + reason + ")"
}

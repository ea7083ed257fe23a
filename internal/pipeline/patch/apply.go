package patch

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/kinds/siteplan"
	"github.com/specialize/specialize/lib/krm"
)

// application holds the patches of one stage on their way into a package.
type application struct {
	// objects holds the objects that can still be patched.
	objects []*krm.Object
	// originals has a copy of each patched object, as it was before its first patch.
	originals map[*krm.Object]*krm.Object
	deleted   []*krm.Object
	matched   []string
}

func newApplication(list *krm.List) *application {
	return &application{objects: slices.DeleteFunc(slices.Clone(list.Items()), isMachinery), originals: map[*krm.Object]*krm.Object{}}
}

// isMachinery reports whether an object steers the render, and so must not change under it.
func isMachinery(o *krm.Object) bool {
	return o.Is(krm.Kptfile()) || o.Is(siteplan.Type()) || o.Is(listType()) || o.Is(recordType()) || o.Is(krm.ConfigMap()) && o.Name() == krm.ContextName
}

func (a *application) apply(p Patch) error {
	documents, err := p.Documents()
	if err != nil {
		return fmt.Errorf("%s.patch %w", p.Place(), err)
	}
	matched := false
	for _, document := range documents {
		target := p.Target
		if target == nil {
			target = targetOf(document)
		}
		matches, err := target.matcher()
		if err != nil {
			return fmt.Errorf("%s.%w", p.Place(), err)
		}
		for _, o := range slices.Clone(a.objects) {
			if !matches(o) {
				continue
			}
			matched = true
			if err := a.applyTo(o, document); err != nil {
				return o.Errorf("cannot take the patch of %s: %v; correct the patch or its target", p.Place(), err)
			}
			if secret.IsEncrypted(o) && slices.Contains(a.objects, o) && !o.SameAs(a.originals[o]) {
				return o.Errorf("is encrypted, and SOPS would refuse it after the patch of %s; narrow the patch's target, or change it with sops", p.Place())
			}
		}
	}
	if matched {
		a.matched = append(a.matched, p.Name)
	} else if !p.Optional {
		return fmt.Errorf("%s matches no object; %s", p.Place(), p.Advice())
	}
	return nil
}

// lostCapacities returns an error for each NFDeployment whose patched capacity the pipeline will replace by a Capacity's.
func (a *application) lostCapacities() error {
	var errs []error
	for _, o := range a.objects {
		original := a.originals[o]
		if original == nil || !nephio.NFDeployment.Is(o) {
			continue
		}
		isOwned := func(other *krm.Object) bool {
			return nephio.Capacity.Is(other) && nephio.OwnerOf(other) == nephio.RefOf(o)
		}
		capacity := o.Get("spec", "capacity")
		if !capacity.Equal(original.Get("spec", "capacity").Copy()) && slices.ContainsFunc(a.objects, isOwned) {
			errs = append(errs, capacity.Errorf("is patched, and then replaced by the package's Capacity; patch that, or set the value nfdeploy.capacity"))
		}
	}
	return errors.Join(errs...)
}

// Advice is the way out for a patch that matches nothing.
func (p Patch) Advice() string {
	if p.Stage == Before {
		return "correct its target, give it stage: after if the pipeline makes or renames the object, or give it optional: true"
	}
	return "correct its target, or give it optional: true"
}

func (a *application) applyTo(o *krm.Object, document krm.Field) error {
	if a.originals[o] == nil {
		a.originals[o] = o.Clone()
	}
	defer setAside(o, document)()
	defer QuoteTexts(o)
	if document.IsList() {
		return applyOperations(o, document)
	}
	kept, err := merge(o, document)
	if err == nil && !kept {
		o.Remove()
		a.objects = slices.DeleteFunc(a.objects, func(other *krm.Object) bool { return other == o })
		a.deleted = append(a.deleted, a.originals[o])
	}
	return err
}

// maxCopied is the most bytes that the copy operations of one patch may add. Each can double its object.
const maxCopied = 4 << 20

// The library has the limit only as a variable, which also holds for the patches of a kustomization.
//
//nolint:gochecknoinits // as above
func init() { jsonpatch.AccumulatedCopySizeLimit = maxCopied }

func applyOperations(o *krm.Object, document krm.Field) error {
	operations, err := jsonpatch.DecodePatch(document.JSON())
	if err != nil {
		return err
	}
	// Every object has annotations while kustomize patches it, so people add one without making the map first.
	annotates := func(operation krm.Field) bool {
		return strings.HasPrefix(operation.Get("path").Text(), "/metadata/annotations/")
	}
	if annotations := o.Get("metadata", "annotations"); !annotations.Exists() && slices.ContainsFunc(document.Items(), annotates) {
		annotations.Set(krm.Map())
	}
	patched, err := operations.Apply(o.Root().JSON())
	if _, ok := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err); ok {
		return fmt.Errorf("it copies more than the limit of %d MiB", maxCopied>>20)
	} else if err != nil {
		return err
	}
	value, err := krm.ValueOf(json.RawMessage(patched))
	if err != nil {
		return err
	}
	if err := krm.NewFrom(value).Root().CheckSize(); err != nil {
		return fmt.Errorf("the result %w", err)
	}
	named := o.Name() != ""
	o.Root().Set(value) // which keeps the comments and the order of what stays
	if t := o.Type(); t.APIVersion == "" || t.Kind == "" || named && o.Name() == "" {
		return errors.New("it would be left without an apiVersion, a kind or a name")
	}
	return nil
}

// Package setnamespace puts a package's objects into one namespace.
package setnamespace

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

const dependsOn = "config.kubernetes.io/depends-on"

type settings struct {
	Namespace string `key:"namespace" help:"The namespace to set"`
	Matcher   string `key:"namespaceMatcher" help:"Change only this namespace, and leave the others"`
}

// Function returns set-namespace.
func Function() function.Function {
	return function.New(function.Info{
		Name: "set-namespace", Summary: "Put a package's objects into one namespace", Doc: doc,
		ReadsConfig: true, Stateless: true, Replaces: "set-namespace",
		Example: "specialize set-namespace -- namespace=shop < objects.yaml",
	}, run)
}

func run(c *function.Call[settings]) error {
	given := c.Settings
	if config := c.Config; config != nil && given.Namespace == "" {
		switch {
		case config.Name() == krm.ContextName:
			given.Namespace = config.Get("data", "name").Text()
		case !config.Is(krm.ConfigMap()):
			given = settings{Namespace: config.Get("namespace").Text(), Matcher: config.Get("namespaceMatcher").Text()}
		}
		if given.Namespace == "" {
			return config.Errorf("names no namespace; set data.namespace")
		}
	}
	for _, pkg := range c.List.Packages() {
		move := given
		if context := pkg.Context(); move.Namespace == "" && context != nil {
			move.Namespace = context.Get("data", "name").Text()
		}
		if err := move.apply(pkg); err != nil {
			return err
		}
	}
	return nil
}

func (s settings) apply(pkg *krm.Package) error {
	objects := slices.DeleteFunc(slices.Clone(pkg.Items()), func(o *krm.Object) bool { return o.IsLocalConfig() || o.Is(krm.Kptfile()) })
	if len(objects) == 0 {
		return nil
	}
	if s.Namespace == "" {
		return errors.New("set-namespace was given no namespace; pass namespace=NAME, or add a package-context.yaml")
	}
	if len(content.IsDNS1123Label(s.Namespace)) > 0 {
		return fmt.Errorf("%q cannot be a namespace; use at most 63 lower-case letters, digits and hyphens "+
			"(where the namespace is the package's name, rename the package)", s.Namespace)
	}
	definitions := kubeapi.Definitions(objects)
	moved, hasNamespace := map[string]string{}, false
	for _, o := range objects {
		id := o.ID()
		if id.Is(krm.Type{APIVersion: "v1", Kind: "Namespace"}) && s.matches(id.Name) {
			if hasNamespace {
				return o.Errorf("is a second Namespace in its package, and both would become %s; remove one, or set namespaceMatcher", s.Namespace)
			}
			hasNamespace = true
			o.Get("metadata", "name").Set(krm.Str(s.Namespace))
			continue
		}
		s.move(o, definitions)
		if o.Namespace() != id.Namespace {
			moved[reference(id)] = reference(o.ID())
		}
	}
	for _, o := range objects {
		if list := o.Annotation(dependsOn); list != "" {
			references := strings.Split(list, ",")
			for i, ref := range references {
				if to, ok := moved[strings.TrimSpace(ref)]; ok {
					references[i] = strings.Replace(ref, strings.TrimSpace(ref), to, 1)
				}
			}
			o.SetAnnotation(dependsOn, strings.Join(references, ","))
		}
	}
	return nil
}

func (s settings) move(o *krm.Object, definitions []kubeapi.Definition) {
	id := o.ID()
	scope := kubeapi.ScopeOf(id.Type, definitions...)
	hasNamespace := scope == kubeapi.Namespaced || scope == kubeapi.Unknown && id.Namespace != ""
	if hasNamespace && s.matches(id.Namespace) {
		o.SetNamespace(s.Namespace)
	}
	for _, field := range namespaceReferences(id.Group()+"/"+id.Kind, o) {
		if field.Exists() && s.matches(field.Text()) {
			field.Set(krm.Str(s.Namespace))
		}
	}
}

func (s settings) matches(namespace string) bool { return s.Matcher == "" || s.Matcher == namespace }

// reference is how depends-on names a namespaced object.
func reference(id krm.ID) string {
	return id.Group() + "/namespaces/" + id.Namespace + "/" + id.Kind + "/" + id.Name
}

// namespaceReferences returns the fields, other than its own, in which an object names a namespace.
func namespaceReferences(kind string, o *krm.Object) []krm.Field {
	var fields []krm.Field
	switch kind {
	case "rbac.authorization.k8s.io/RoleBinding", "rbac.authorization.k8s.io/ClusterRoleBinding":
		for _, subject := range o.Get("subjects").Items() {
			fields = append(fields, subject.Get("namespace"))
		}
	case "apiextensions.k8s.io/CustomResourceDefinition":
		conversion := o.Get("spec", "conversion")
		fields = append(fields, conversion.Get("webhook", "clientConfig", "service", "namespace"),
			conversion.Get("webhookClientConfig", "service", "namespace"))
	case "apiregistration.k8s.io/APIService":
		fields = append(fields, o.Get("spec", "service", "namespace"))
	}
	return fields
}

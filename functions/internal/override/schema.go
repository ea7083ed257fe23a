package override

import (
	"encoding/json"
	"reflect"

	"github.com/specialize/specialize/lib/function"
)

// Resource describes the Override to editors and validators.
func Resource() function.Resource {
	return function.Resource{
		Kind: Type().Kind, Plural: "overrides", Spec: reflect.TypeFor[specSchema](), Local: true,
		Help: "An Override gives some packages on some clusters their own values, patches or revision. It stays in the fleet's repository.",
	}
}

type specSchema struct {
	ClusterSelector json.RawMessage `json:"clusterSelector,omitempty" help:"A label selector for the clusters"`
	Clusters        []string        `json:"clusters,omitempty" help:"The clusters' names. Without these or a selector, every cluster"`
	Packages        []string        `json:"packages,omitempty" help:"The packages' names. Without them, every package"`
	Priority        int             `json:"priority,omitempty" help:"Orders the Overrides of one rank; the higher wins"`
	Revision        string          `json:"revision,omitempty" help:"Takes the packages from blueprints/<blueprint>@<revision>"`
	Values          json.RawMessage `json:"values,omitempty" help:"Values for the package context, and for references such as ${name}"`
	Patches         []patchSchema   `json:"patches,omitempty" help:"Patches, as in kustomize"`
}

type patchSchema struct {
	Target   map[string]string `json:"target,omitempty" help:"Selects objects, as kustomize's target does"`
	Patch    string            `json:"patch" help:"A strategic merge patch, or a list of JSON 6902 operations"`
	Stage    string            `json:"stage,omitempty" help:"before the pipeline, which is the default, or after it"`
	Optional bool              `json:"optional,omitempty" help:"It may match no object"`
}

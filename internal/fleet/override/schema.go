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
	SharedSchema
	Packages []string                 `json:"packages,omitempty" help:"The packages' names. Without them, every package"`
	Priority int                      `json:"priority,omitempty" help:"Orders the Overrides of one rank; the higher wins"`
	Networks map[string]NetworkSchema `json:"networks,omitempty" help:"How the sites are attached to each network"`
}

// SharedSchema describes the fields that an App and an Override both have.
type SharedSchema struct {
	ClusterSelector json.RawMessage   `json:"clusterSelector,omitempty" help:"A label selector for the clusters"`
	Clusters        []string          `json:"clusters,omitempty" help:"The clusters' names. Without these or a selector, every cluster"`
	Enabled         bool              `json:"enabled,omitempty" help:"false keeps the packages off the clusters"`
	Revision        string            `json:"revision,omitempty" help:"Takes the packages from blueprints/<blueprint>@<revision>, or <blueprint>-<revision>.tgz"`
	Values          json.RawMessage   `json:"values,omitempty" help:"Values for the package context, and for references such as ${values.name}"`
	Numbers         map[string]string `json:"numbers,omitempty" help:"Values that come from NumberPools: the pool's name, by the value's name"`
	HelmValuesFiles []string          `json:"helmValuesFiles,omitempty" help:"Files of chart values, under values/. A path with a reference may be missing"`
	HelmValues      json.RawMessage   `json:"helmValues,omitempty" help:"Chart values, which win over the files. null removes a key"`
	IncludeCRDs     bool              `json:"includeCRDs,omitempty" help:"false leaves out the chart's folder crds/"`
	Unplanned       []string          `json:"unplanned,omitempty" help:"Prefixes in which the packages may have static addresses that no plan has given them"`
	Patches         []patchSchema     `json:"patches,omitempty" help:"Patches, as in kustomize"`
}

type patchSchema struct {
	Target   map[string]string `json:"target,omitempty" help:"Selects objects, as kustomize's target does"`
	Patch    string            `json:"patch" help:"A strategic merge patch, or a list of JSON 6902 operations"`
	Stage    string            `json:"stage,omitempty" help:"before the pipeline, which is the default, or after it"`
	Optional bool              `json:"optional,omitempty" help:"It may match no object"`
}

// NetworkSchema describes how a package is attached to a network.
type NetworkSchema struct {
	CNI            string `json:"cni,omitempty" help:"The CNI plugin, in place of the Interfaces' cniType"`
	Master         string `json:"master,omitempty" help:"The nodes' interface, in place of the cluster's masterInterface"`
	ResourceName   string `json:"resourceName,omitempty" help:"The device plugin's resource, for sriov, ib-sriov or host-device"`
	MTU            any    `json:"mtu,omitempty" help:"The MTU of the pods' interfaces, in bytes"`
	IPFamilyPolicy string `json:"ipFamilyPolicy,omitempty" help:"ipv4-only, ipv6-only, dual-stack or none"`
}

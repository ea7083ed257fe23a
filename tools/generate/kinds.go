package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/specialize/specialize/lib/function"
)

// otherKind is a kind that has no schema of ours.
type otherKind struct{ kind, apiVersion, meaning string }

// borrowedKinds holds the kinds of other projects that people write in a fleet.
var borrowedKinds = []otherKind{
	{"WorkloadCluster", "infra.nephio.org/v1alpha1", "A site. `spec.clusterName` is its name, `spec.cnis` lists its CNI plugins, and `spec.masterInterface` is its nodes' interface. Selectors match its labels"},
	{"Network", "infra.nephio.org/v1alpha1", "Each of `spec.routingTables` is a network, with a `name` and `prefixes`. A prefix with the label `nephio.org/prefix-kind: pool` is for pools. See [ipam](functions/ipam.md)"},
	{"NetworkConfig", "infra.nephio.org/v1alpha1", "`spec.prefixLengths` gives the sizes of new subnets"},
	{"Kptfile", "kpt.dev/v1", "Marks a package, and lists the [steps](steps.md) of its pipeline"},
	{"NFTopology, NFClass", "topology.nephio.org/v1alpha1", "Put network functions on clusters. See [nf-topology](functions/nf-topology.md)"},
	{"PackageVariantSet", "config.porch.kpt.dev/v1alpha2", "Puts any package on clusters, as in Porch"},
	{"PackageVariant", "config.porch.kpt.dev/v1alpha1", "Puts one package on one cluster. See [expand](functions/expand.md)"},
	{"Interface, DataNetwork, Capacity, Dependency", "req.nephio.org/v1alpha1", "What a network function needs. See [all](functions/all.md)"},
	{"NFDeployment", "workload.nephio.org/v1alpha1", "Gets the answers, for the function's operator. See [nfdeploy](functions/nfdeploy.md)"},
	{"IPClaim", "ipam.resource.nephio.org/v1alpha1", "Asks for an address or a block. See [ipam](functions/ipam.md)"},
	{"VLANClaim", "vlan.resource.nephio.org/v1alpha1", "Asks for a VLAN id. See [vlan](functions/vlan.md)"},
}

// recordKinds holds the kinds that only runs write. No cluster gets them.
var recordKinds = []otherKind{
	{"NFTopoTracker", "topology.nephio.org/v1alpha1", "The functions of a topology, with their links and their last [status](functions/status.md)"},
	{"PatchRecord", function.APIVersion, "What [patches](functions/patch.md) have replaced, so that the next render can put it back"},
	{"MNNVLRecord", function.APIVersion, "What [mnnvl](functions/mnnvl.md) has changed, likewise"},
	{"NodeGroupTags", function.APIVersion, "The tags to give a cloud's node group. See [node-template](functions/node-template.md)"},
	{"NodeLabels", function.APIVersion, "The labels to give nodes. See [hypernode](functions/hypernode.md)"},
}

func kindsPage(list []function.Function) string {
	var b strings.Builder
	b.WriteString(heading("Kinds"))
	fmt.Fprintf(&b, "The kinds with a section of their own are of `%s`, as is [each function's config](functions/README.md). "+
		"`specialize crds` prints their schemas. A field in bold is required.\n", function.APIVersion)
	for _, local := range []bool{true, false} { // those that people write come first
		for _, f := range list {
			for _, r := range f.Resources {
				if r.Local == local {
					fmt.Fprintf(&b, "\n## %s\n\n%s\n\n| Field of `spec` | Type | Meaning |\n|---|---|---|\n", r.Kind, cell(r.Help))
					writeFields(&b, "", r.Spec)
				}
			}
		}
	}
	b.WriteString("\n## Kinds of other projects\n\n")
	writeKinds(&b, borrowedKinds)
	b.WriteString("\n## Kinds that a run writes\n\n")
	writeKinds(&b, recordKinds)
	return b.String()
}

func writeKinds(b *strings.Builder, kinds []otherKind) {
	b.WriteString("| Kind | API version | Meaning |\n|---|---|---|\n")
	for _, k := range kinds {
		fmt.Fprintf(b, "| %s | `%s` | %s |\n", k.kind, k.apiVersion, k.meaning)
	}
}

// writeFields writes a row for each field below a path, for the shapes that [function.Resource] allows.
func writeFields(b *strings.Builder, path string, t reflect.Type) {
	switch t.Kind() {
	case reflect.Slice:
		writeFields(b, path+"[]", t.Elem())
	case reflect.Map:
		writeFields(b, path+".<name>", t.Elem())
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" {
				continue
			}
			below := strings.TrimPrefix(path+"."+name, ".")
			shown := "`" + below + "`"
			if options != "omitempty" {
				shown = "**" + shown + "**"
			}
			fmt.Fprintf(b, "| %s | %s | %s |\n", shown, typeName(field.Type), cell(field.Tag.Get("help")))
			writeFields(b, below, field.Type)
		}
	}
}

func typeName(t reflect.Type) string {
	if t == reflect.TypeFor[json.RawMessage]() {
		return "any"
	}
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.Int:
		return "integer"
	case reflect.Slice:
		return "list"
	case reflect.Map, reflect.Struct:
		return "map"
	}
	return "string"
}

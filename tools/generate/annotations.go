package main

import (
	"fmt"
	"strings"

	"github.com/specialize/specialize/lib/function"
)

// mark is an annotation, a label or a condition under specialize.krm/.
type mark struct{ name, on, meaning string }

// writtenByPeople holds the annotations that people write. A test fails if the source has a mark that no table has.
var writtenByPeople = []mark{
	{"default", "a Fleet, Bootstrap or Status", "`\"true\"` makes it the stored settings of its function"},
	{"plan-root", "a Kptfile", "`\"true\"` marks the one package that may allocate. `fleet` adds it to the top package"},
	{"provides", "a Kptfile or an NFClass", "More names by which a Dependency finds the package, with commas"},
	{"vlan", "a Network", "The VLAN id that every site uses, or a range to take one from"},
	{"routes", "a Network", "The prefixes that pods route, in place of the network's own"},
	{"subnet-length", "a Network", "The length of new IPv4 subnets, and after a comma that of IPv6 ones"},
	{"match-labels", "a Network", "The label keys on which a prefix must agree with a cluster"},
	{"keep-within", "a workload", "The tier of the fabric inside one domain of which it must run"},
	{"prefer-within", "a workload", "The same as a wish: it also runs if no single domain has room"},
	{"mnnvl", "a workload", "Asks for multi-node NVLink, or declines it"},
	{"rails", "a workload", "Asks for the site's RDMA rails"},
	{"unchecked", "any deployed object", "`\"true\"` exempts it from [the gate's](gate.md) checks of types and immutable fields"},
	{"own-nad", "an Interface", "The package brings its own NetworkAttachmentDefinition for it"},
	{"netbox-site", "a WorkloadCluster", "The site's name in NetBox, where that is another. `import` writes it"},
	{"exclude-resource-prefixes", "a ClusterQueue", "Repeats the `excludeResourcePrefixes` of Kueue's configuration"},
	{"topology-source", "a ConfigMap", "The format of the captures that it holds. As a label, it marks the objects that were made from that source"},
	{"node-group", "a MachineDeployment", "The node group that it belongs to. Node templates get it too"},
}

// writtenByRuns holds the marks that a run writes, and reads again in a later one.
var writtenByRuns = []mark{
	{"generated", "a Kptfile or a kustomization", "`fleet` has written it, and will write it again"},
	{"granted", "a site's Kptfile", "The package's addresses and VLANs, where no NFDeployment shows them"},
	{"numbers", "a site's Kptfile, or a variant", "The numbers that the package was made with"},
	{"peers", "a site's Kptfile", "The `<cluster>/<package>` of each peer that its App has read"},
	{"unplanned", "a site's Kptfile", "The prefixes in which its App may have addresses of its own choice"},
	{"lent", "a Kptfile, only during a run", "It stands in for one that a blueprint does not have"},
	{"hook", "an object of a chart", "The hooks that Helm would have run it for"},
	{"stage", "an object of a package", "Which wave of Argo CD it belongs in"},
	{"gitops", "a site's kustomization", "The GitOps tool that the site was written for"},
	{"all-kept", "a site's kustomization", "The `prune` setting of `bootstrap` is false"},
	{"split", "a site's kustomization", "The site went from `units: site` to `units: package`"},
	{"holds-kept", "a Namespace", "It has or had an object that outlives its package"},
	{"app", "a variant", "The App that it was made from"},
	{"note-of", "a note in a cluster's folder", "The package that it came from"},
	{"scope", "an NFTopoTracker", "The `scope` that it was made with"},
	{"topology", "a variant or a tracker", "The NFTopology that it was made from"},
	{"variant-set", "a variant", "The PackageVariantSet that it was made from"},
	{"variant", "a Kptfile", "The variant that the package was expanded from"},
	{"attachments", "a slice", "The package's links on the nodes, where its VLANs do not tell them"},
	{"digest", "a Kptfile, as a condition", "True while the package holds what its variant was written for"},
	{"master", "a NetworkAttachmentDefinition", "The nodes' interface, where the plugin's configuration does not name it"},
	{"bootstrap", "an object of `bootstrap`", "The cluster that it is for"},
	{"apply-to", "an object of `bootstrap`, as a label", "`management` or `workload`: the cluster to apply it to"},
	{"origin", "a HyperNode", "What its name was made from"},
	{"switches", "a HyperNode", "The switches that it stands for"},
	{"fit", "a TrainJob, as a patch's manager", "The entry of `runtimePatches` that is ours"},
	{"TopologyCaptured", "a Kptfile, as a condition", "True once the package holds a capture of the fabric"},
	{"placed", "a workload", "What `hypernode` has added to it, so that a later run can take that back"},
	{"pod-placed", "a pod template", "The same for its pods"},
	{"placement-for", "a PodGroup", "The workload that it was made for"},
	{"mnnvl-for", "a ComputeDomain", "The workload that it was made for"},
	{"mnnvl-same-rack", "a ComputeDomain", "`mnnvl` has also kept the workload in one rack"},
	{"rail-of", "an object of `rails`", "The routing table of the rail's block"},
	{"rails-added", "a pod template", "The networks and resources that `rails` has added to it"},
	{"rail-link", "a rail's claim", "The kind of link, from the function's settings"},
	{"rail-per-node", "a rail's claim", "The number of addresses for each node, likewise"},
	{"rail-resource", "a rail's claim", "The device plugin's resource, likewise"},
	{"rail-namespace", "a rail's claim", "The namespace of the operator's objects, likewise"},
	{"rail-network-namespace", "a rail's claim", "The namespace of the NetworkAttachmentDefinition, likewise"},
	{"RailsReady", "a Kptfile, as a condition", "True once each rail has its block"},
	{"node-template", "the objects of a node template", "The name of the template's Node"},
	{"copy-of", "the objects of a node template", "The object of the dump that it was made from"},
	{"free", "a node template", "Its allocatable resources, less what its pods request"},
	{"provisional", "a node template", "It was made from a node that was not healthy, so the next dump may replace it"},
}

func annotationsPage(list []function.Function) string {
	var b strings.Builder
	b.WriteString(heading("Annotations") + "## Those that you write\n\n")
	writeMarks(&b, writtenByPeople)
	b.WriteString("\n## Site settings\n\nEach is a value of an Override, or an annotation of a WorkloadCluster, which wins.\n\n")
	b.WriteString("| As a value | As an annotation | Meaning |\n|---|---|---|\n")
	for _, f := range list {
		for _, s := range f.Settings {
			if s.Site {
				fmt.Fprintf(&b, "| [`%[1]s.%[2]s`](functions/%[1]s.md#settings) | `%[1]s.specialize.krm/%[2]s` | %[3]s |\n", f.Name, s.Key, cell(s.Help))
			}
		}
	}
	b.WriteString("\n## Those that a run writes\n\nLeave these as they are.\n\n")
	writeMarks(&b, writtenByRuns)
	return b.String()
}

func writeMarks(b *strings.Builder, marks []mark) {
	b.WriteString("| Key | On | Meaning |\n|---|---|---|\n")
	for _, m := range marks {
		fmt.Fprintf(b, "| `specialize.krm/%s` | %s | %s |\n", m.name, m.on, m.meaning)
	}
}

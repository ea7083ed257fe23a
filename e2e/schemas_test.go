package e2e

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// unchecked holds the kinds that bootstrap writes for a cluster and whose CRDs the corpus lacks.
var unchecked = []string{
	"argoproj.io/Application", "configsync.gke.io/RootSync", "source.toolkit.fluxcd.io/GitRepository", "kustomize.toolkit.fluxcd.io/Kustomization",
}

// checkoutCRDs says where upstream's checkouts have the CRDs of more kinds. Without the checkouts, these kinds are not checked.
var checkoutCRDs = map[string]string{
	"jobset.x-k8s.io/JobSet":                    "jobset/config/components/crd/bases/*_jobsets.yaml",
	"kueue.x-k8s.io/ClusterQueue":               "kueue/config/components/crd/bases/*_clusterqueues.yaml",
	"kueue.x-k8s.io/LocalQueue":                 "kueue/config/components/crd/bases/*_localqueues.yaml",
	"kueue.x-k8s.io/ResourceFlavor":             "kueue/config/components/crd/bases/*_resourceflavors.yaml",
	"leaderworkerset.x-k8s.io/LeaderWorkerSet":  "lws/config/crd/bases/*_leaderworkersets.yaml",
	"nmstate.io/NodeNetworkConfigurationPolicy": "kubernetes-nmstate/deploy/crds/*_nodenetworkconfigurationpolicies.yaml",
	"nv-ipam.nvidia.com/IPPool":                 "nvidia-k8s-ipam/deploy/crds/*_ippools.yaml",
	"scheduling.volcano.sh/PodGroup":            "volcano/config/crd/volcano/bases/*_podgroups.yaml",
	"sriovnetwork.openshift.io/SriovIBNetwork":  "sriov-network-operator/config/crd/bases/*_sriovibnetworks.yaml",
	"sriovnetwork.openshift.io/SriovNetwork":    "sriov-network-operator/config/crd/bases/*_sriovnetworks.yaml",
}

// mustBeChecked keeps the test from passing for want of objects.
var mustBeChecked = []string{
	"NetworkAttachmentDefinition", "NFDeployment", "Config", "IPClaim.status", "VLANClaim.status", "Interface.status", "DataNetwork.status",
	"PackageVariant", "NFTopoTracker.status", "SitePlan", "HyperNode", "PodCliqueSet", "ComputeDomain", "Namespace", "Repository", "Token",
}

func TestAnAPIServerTakesAllThatWeWrite(t *testing.T) {
	t.Parallel()
	s := startSchemaServer(t)
	checked := map[string]bool{}
	check := func(t *testing.T, before, after objects.Tree) {
		for _, o := range s.assertTakesChanges(t, before.All(), after.All()) {
			checked[o.Kind()] = true
			checked[o.Kind()+".status"] = checked[o.Kind()+".status"] || len(o.Map("status")) > 0
		}
	}

	eachFunction(t, func(t *testing.T, function string, cases []goldenCase) {
		// Two only copy values into the user's objects. The third writes for other releases, whose servers TestKubeVersion asks.
		if function == "apply-replacements" || function == "set-namespace" || function == "kube-version" {
			return
		}
		for _, c := range cases {
			after, _ := c.direct(t, c.dir)
			if function == "node-template" { // a template is for simulation, and has no UIDs on purpose
				for _, o := range after.All() {
					for _, owner := range o.List("metadata", "ownerReferences") {
						owner["uid"] = "any"
					}
				}
			}
			t.Run(c.name, func(t *testing.T) { check(t, objects.Read(t, c.dir), after) })
		}
	})
	for name, fleet := range map[string]func(*testing.T) string{"example": exampleFleet, "free5gc": stockFleet} {
		for _, output := range []string{"packages", "variants"} {
			t.Run(name+" as "+output, func(t *testing.T) {
				dir := fleet(t)
				for _, args := range [][]string{{"adopt", dir}, {"fleet", dir, "--", "output=" + output}, {"status", dir}} {
					product.Run(t, "", args...).Must(t)
				}
				check(t, nil, withoutBlueprints(objects.Read(t, dir)))
			})
		}
	}
	// A site package of a fleet has no claims or requirements, and a package rendered by itself does.
	t.Run("the stock UPF", func(t *testing.T) {
		upf := filepath.Join(t.TempDir(), "upf")
		product.Run(t, "", "render", stockBlueprint(t, "upf"), "-o", upf, "--inject", siteFile(t, "edge01")).Must(t)
		check(t, nil, objects.Read(t, upf))
	})
	for _, dialect := range []string{"auto", "group", "boolean"} {
		t.Run("Grove's samples in the dialect "+dialect, func(t *testing.T) {
			samples := copyOf(t, product.Corpus(t, "grove", "podcliquesets"))
			before := objects.Read(t, samples)
			product.Run(t, "", "mnnvl", samples, "--", "enabled=true", "migrate=true", "dialect="+dialect).Must(t)
			assert.Assert(t, len(s.assertTakesChanges(t, before.All(), objects.Read(t, samples).All())) > 0)
		})
	}
	for _, kind := range mustBeChecked {
		assert.Check(t, checked[kind], "no %s was checked", kind)
	}
	assert.Equal(t, checked["NodeNetworkConfigurationPolicy"], product.HasUpstream())

	t.Run("a stray field would be noticed", func(t *testing.T) {
		const stray = "{apiVersion: workload.nephio.org/v1alpha1, kind: NFDeployment, metadata: {name: a}, status: {observedGeneration: 1, stray: 1}}"
		refused := s.try(t, objects.Parse(t, stray))
		assert.Assert(t, refused.Code != 0 && strings.Contains(refused.Stderr, "status.stray"), refused.Stderr)
	})
}

// schemaServer holds the upstream CRDs and ours. It stores no other object but Namespaces, since cases reuse names.
type schemaServer struct {
	*apiserver.Server
	served, custom, namespaces map[string]bool
}

func startSchemaServer(t *testing.T) schemaServer {
	crds := append(upstreamCRDs(t), objects.Parse(t, product.Run(t, "", "crds").Must(t))...)
	s := schemaServer{apiserver.Start(t, "1.34"), map[string]bool{}, map[string]bool{}, map[string]bool{"": true, "default": true, "kube-system": true}}
	for line := range strings.Lines(s.Kubectl(t, "", "api-resources", "--no-headers").Must(t)) {
		columns := strings.Fields(line) // NAME [SHORTNAMES] APIVERSION NAMESPACED KIND
		s.served[objects.Object{"apiVersion": columns[len(columns)-3], "kind": columns[len(columns)-1]}.GroupKind()] = true
	}
	for _, crd := range crds {
		kind := crd.Text("spec", "group") + "/" + crd.Text("spec", "names", "kind")
		s.served[kind], s.custom[kind] = true, true
		for _, version := range crd.List("spec", "versions") {
			delete(version, "subresources") // so that a status is checked with its object, and not dropped
		}
	}
	s.Kubectl(t, objects.YAML(t, crds...), "create", "-f", "-").Must(t)
	s.AwaitCRDs(t)
	return s
}

func upstreamCRDs(t *testing.T) []objects.Object {
	var patterns []string
	for _, pattern := range []string{"nephio/crds/*", "nf-topology/crds/*", "porch/*.yaml", "volcano/crds/*-current.yaml", "volcano/crds/kueue-*", "grove/crds/*-current.yaml"} {
		patterns = append(patterns, product.Corpus(t, pattern))
	}
	if product.HasUpstream() {
		for _, pattern := range checkoutCRDs {
			patterns = append(patterns, product.Upstream(t, pattern))
		}
	}
	byName := map[string]objects.Object{}
	for _, pattern := range patterns {
		files, err := filepath.Glob(pattern)
		assert.NilError(t, err)
		assert.Assert(t, len(files) > 0, pattern)
		for _, file := range files {
			for _, crd := range objects.Parse(t, readFile(t, file)) {
				byName[crd.Name()] = crd
			}
		}
	}
	return slices.Collect(maps.Values(byName))
}

// assertTakesChanges checks the objects that a run added or changed, and returns them. The server's answer must hold all
// that was sent. An object that the server would not have taken before the run is left out.
func (s schemaServer) assertTakesChanges(t *testing.T, before, after []objects.Object) (sent []objects.Object) {
	t.Helper()
	for _, o := range after {
		if slices.ContainsFunc(before, func(old objects.Object) bool { return reflect.DeepEqual(old, o) }) {
			continue
		}
		if s.served[o.GroupKind()] {
			sent = append(sent, o)
		} else {
			isKnownToLack := slices.Contains(unchecked, o.GroupKind()) || checkoutCRDs[o.GroupKind()] != ""
			assert.Check(t, len(earlier(o, before)) > 0 || !o.Deployable() || isKnownToLack, "no CRD is installed for %s", o.ID())
		}
	}
	if len(sent) == 0 {
		return nil
	}
	answer := s.try(t, sent)
	if answer.Code != 0 {
		sent = objects.Where(sent, func(o objects.Object) bool { return !s.wasRefused(t, o, before) })
		if len(sent) == 0 {
			return nil
		}
		answer = s.try(t, sent)
	}
	answers := objects.Parse(t, answer.Must(t))
	if len(sent) > 1 {
		answers = answers[0].List("items")
	}
	assert.Equal(t, len(answers), len(sent))
	for i, o := range sent {
		if !s.custom[o.GroupKind()] {
			delete(o, "status") // a built-in kind gets its status from its controller
		}
		assertHolds(t, o.ID(), map[string]any(answers[i]), map[string]any(o))
	}
	return sent
}

// earlier returns what an object was before a run, if it was there.
func earlier(o objects.Object, before []objects.Object) []objects.Object {
	return objects.Where(before, func(old objects.Object) bool { return old.ID() == o.ID() })
}

func (s schemaServer) wasRefused(t *testing.T, o objects.Object, before []objects.Object) bool {
	was := earlier(o, before)
	if len(was) == 0 {
		return false
	}
	answer := s.try(t, was)
	if answer.Code != 0 {
		t.Logf("left out, since the case's own input is invalid: %s", answer.Stderr)
	}
	return answer.Code != 0
}

// try asks the server to create the objects in a dry run, under strict validation. It applies them, since a Namespace
// among them may be one that was made for earlier objects.
func (s schemaServer) try(t *testing.T, list []objects.Object) product.Result {
	for _, o := range list {
		if name := o.Text("metadata", "namespace"); !s.namespaces[name] {
			s.namespaces[name] = true
			s.Kubectl(t, "", "create", "namespace", name).Must(t)
		}
	}
	return s.Kubectl(t, objects.YAML(t, list...), "apply", "--server-side", "--dry-run=server", "--validate=strict", "-f", "-", "-o", "yaml")
}

package functions_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const (
	sandboxURL    = "gitURL=http://172.18.0.200:3000/nephio/{cluster}.git"
	oneRepository = "gitURL=https://git.example.org/net/fleet.git"
	ownRepository = "gitURL=https://git.example.org/net/{cluster}.git"
)

func clustersNamed(names ...string) files {
	var clusters []string
	for _, name := range names {
		clusters = append(clusters, cluster(name))
	}
	return files{"Kptfile": kptfile("fleet"), "clusters.yaml": docs(clusters...)}
}

// fieldsByID gives objects as plain values, less the given fields.
func fieldsByID(t *testing.T, objects []*krm.Object, less ...[]string) map[string]any {
	byID := map[string]any{}
	for _, o := range objects {
		for _, keys := range less {
			o.Get(keys...).Set(krm.Value{})
		}
		if annotations := o.Get("metadata", "annotations"); annotations.Len() == 0 {
			annotations.Set(krm.Value{})
		}
		var fields any
		assert.NilError(t, json.Unmarshal(o.Root().JSON(), &fields))
		byID[o.Type().APIVersion+" "+o.String()] = fields
	}
	return byID
}

func TestBootstrapGivesTheCatalogsObjects(t *testing.T) {
	catalog := krmtest.Load(t, krmtest.Corpus(t, "nf-topology", "bootstrap"))
	// The catalog's scripts fill in the names.
	fill := strings.NewReplacer("example-cluster-name-access-token\n", "edge-01-access-token-porch\n", "example-cluster-name", "edge-01", "example-site-name", "edge-01")
	for tool, names := range map[string][]string{
		"configsync": {"repository/token-configsync", "gitops/rootsync"},
		"flux":       {"gitops/flux-wc-gitrepo", "gitops/flux-wc-kustomization"},
		"argo":       {"gitops/argo-wc-app"},
	} {
		var theirs []*krm.Object
		for _, name := range append(names, "repository/repo-gitea", "repository/repo-porch", "repository/token-porch") {
			o := krmtest.Objects(t, fill.Replace(catalog[name+".yaml"]))[0]
			if name == "repository/token-configsync" {
				o.SetAnnotation("nephio.org/cluster-name", "edge-01")
			}
			theirs = append(theirs, o)
		}
		ours := krmtest.Objects(t, settle(t, clustersNamed("edge-01"), "bootstrap", sandboxURL, "gitops="+tool)["bootstrap/edge-01.yaml"])
		// Ours add their marks, say that a repository outlives its object, and let Argo CD prune the last package and retry.
		assert.DeepEqual(t, fieldsByID(t, ours, []string{"metadata", "labels"}, []string{"metadata", "annotations", "specialize.krm/bootstrap"},
			[]string{"spec", "lifecycle"}, []string{"spec", "syncPolicy", "automated", "allowEmpty"},
			[]string{"spec", "syncPolicy", "retry"}, []string{"spec", "syncPolicy", "syncOptions"}),
			fieldsByID(t, theirs))
	}
}

func TestWhichObjectsAClusterGets(t *testing.T) {
	for settings, want := range map[string]string{
		sandboxURL:                                 "Repository Token Token Repository RootSync",
		sandboxURL + " gitops=flux":                "Repository Token Repository GitRepository Kustomization",
		sandboxURL + " gitops=argo":                "Repository Token Repository Application",
		sandboxURL + " gitea=false":                "Repository RootSync",
		ownRepository:                              "Repository RootSync",
		ownRepository + " gitops=flux porch=false": "GitRepository Kustomization",
		oneRepository:                              "RootSync",
		oneRepository + " gitops=flux":             "GitRepository Kustomization",
		oneRepository + " gitops=argo":             "Application",
		"gitURL=git@git.example.org:net/{cluster}.git porch=false": "RootSync",
	} {
		// A hyphenated name is the one that grows on each of the catalog's renders; settle runs twice.
		text := settle(t, clustersNamed("edge-1"), "bootstrap", strings.Fields(settings)...)["bootstrap/edge-1.yaml"]
		var kinds []string
		for _, o := range krmtest.Objects(t, text) {
			kinds = append(kinds, o.Type().Kind)
			assert.Check(t, o.Name() == "edge-1" || strings.HasPrefix(o.Name(), "edge-1-access-token-"), o)
		}
		assert.Check(t, is.Equal(strings.Join(kinds, " "), want), settings)
		assert.Check(t, strings.Contains(text, "infra.nephio.org") == strings.Contains(want, "Token"), settings)
	}
}

func TestBootstrapSettingsReachTheObjects(t *testing.T) {
	for settings, wants := range map[string][]string{
		oneRepository + " dir=net/5g/ branch=live-{cluster} gitSecret=reader":                         {"dir: net/5g/sites/a\n", "branch: live-a\n", "name: reader\n"},
		oneRepository + " branch=1.10 public=true":                                                    {`branch: "1.10"`, "auth: none"},
		"gitURL=ssh://git@git.example.org/fleet.git":                                                  {"auth: ssh"},
		ownRepository + " gitops=flux porchSecret=writer namespace=net kubeconfigSecret=to-{cluster}": {"name: writer\n", "namespace: net\n", "name: to-a\n"},
		oneRepository + " gitops=argo":                                                                {"allowEmpty: true", "limit: -1"},
		sandboxURL:                                                                                    {"deletionPolicy: orphan"},
		sandboxURL + " deletionPolicy=delete":                                                         {"deletionPolicy: delete"},
	} {
		text := settle(t, clustersNamed("a"), "bootstrap", strings.Fields(settings)...)["bootstrap/a.yaml"]
		for _, want := range wants {
			assert.Check(t, is.Contains(text, want), settings)
		}
	}
}

func TestBootstrapWarnsOfDoubtfulInput(t *testing.T) {
	warns := func(in files, settings string, parts ...string) files {
		t.Helper()
		out, results := in.Run(t, named("bootstrap"), strings.Fields(settings)...)
		assert.Assert(t, !results.Failed(), "%s", results)
		krmtest.Has(t, results, krm.Warning, parts...)
		return out
	}
	both := warns(clustersNamed("edge1", "edge10"), sandboxURL, "edge1:", "substring of cluster edge10")
	one := warns(both.With("", clustersNamed("edge1")), sandboxURL, "cluster edge10 is gone", "RootSync config-management-system/edge10")
	assert.DeepEqual(t, changed(both, one), []string{"bootstrap/edge10.yaml", "clusters.yaml"})
	switched := warns(one, sandboxURL+" gitops=argo", "cluster edge1 has other settings", "RootSync")
	assert.DeepEqual(t, mentions(switched, "RootSync"), []string{})

	warns(clustersNamed("a").Replace(t, "clusters.yaml", "clusterName: a", "clusterName: b"), sandboxURL, "spec.clusterName", "differs from metadata.name")
	warns(exampleFleet(t), oneRepository, "sites/edge01, which has no kustomization.yaml")
	warns(exampleFleet(t), ownRepository+" gitops=flux", "no PackageVariant here")
	built := exampleFleet(t).Must(t, named("fleet"))
	warns(built, ownRepository, "gives Porch nothing", "porch=false")
	for _, settings := range []string{oneRepository, ownRepository + " porch=false gitops=flux"} {
		_, results := built.Run(t, named("bootstrap"), strings.Fields(settings)...)
		assert.Equal(t, results.String(), "")
	}
}

func TestBootstrapRefusesBadInput(t *testing.T) {
	refused(t, clustersNamed("a").With("", files{"more.yaml": cluster("a")}), "bootstrap "+sandboxURL, "more.yaml", "clusters.yaml", "rename or remove one")
	for _, name := range []string{"Edge_1", "../up", strings.Repeat("a", 39)} {
		refused(t, clustersNamed(name), "bootstrap "+sandboxURL, "metadata.name")
	}
	refused(t, clustersNamed("a").With("", files{"more.yaml": strings.Replace(cluster("b"), "WorkloadCluster", "Workloadcluster", 1)}), "bootstrap "+sandboxURL, "write WorkloadCluster")
	refused(t, files{"Kptfile": kptfile("empty")}, "bootstrap "+sandboxURL, "no WorkloadCluster")
	for settings, says := range map[string]string{
		"":                             "gitURL is missing",
		"gitURL=git.example.org/fleet": "not a repository's URL",
		"gitURL=https://git.example.org/{site}.git": "placeholder other than {cluster}",
		"gitURL=git@git.example.org:a gitops=flux":  "Flux refuses",
		oneRepository + " gitops=fleet":             "configsync",
		oneRepository + " branch=a..b":              "branch is",
		oneRepository + " dir=../other":             "dir is",
		oneRepository + " porch=true":               "needs a repository for each cluster",
		ownRepository + " kubeconfigSecret=one":     "every site to one cluster",
	} {
		refused(t, clustersNamed("a"), "bootstrap "+settings, says)
	}
	for _, settings := range []string{"gitURL=https://me:Hunter_2@git.example.org/a.git", oneRepository + " gitSecret=Hunter_2"} {
		_, results := clustersNamed("a").Run(t, named("bootstrap"), strings.Fields(settings)...)
		assert.Assert(t, results.Failed() && !strings.Contains(results.String(), "Hunter_2"), "%s", results)
	}
}

func TestBootstrapAndFleetLeaveEachOtherAlone(t *testing.T) {
	built := exampleFleet(t).Must(t, named("fleet"))
	out := built.Must(t, named("bootstrap"), oneRepository, "gitops=flux").Replace(t, "bootstrap/edge01.yaml", "  prune: true\n", "  prune: true\n  wait: true # ours\n")
	assert.Assert(t, !slices.ContainsFunc(changed(built, out), func(name string) bool { return !strings.HasPrefix(name, "bootstrap/") }))
	assert.Equal(t, diff(out, out.Must(t, named("fleet")).Must(t, named("bootstrap"), oneRepository, "gitops=flux")), "")

	moved := out.Must(t, named("bootstrap"), oneRepository, "gitops=flux", "public=true")["bootstrap/edge01.yaml"]
	assert.Assert(t, strings.Contains(moved, "wait: true # ours") && !strings.Contains(moved, "git-credentials"), moved)
}

func TestFluxGetsAKustomizationForEachOfPorchsPackages(t *testing.T) {
	out := settle(t, exampleFleet(t).Must(t, named("adopt")).Must(t, named("fleet"), "output=variants"), "bootstrap", ownRepository, "gitops=flux")
	assert.Equal(t, fmt.Sprint(krmtest.Objects(t, out["bootstrap/regional.yaml"])),
		"[Repository default/regional GitRepository default/regional Kustomization default/amf--regional Kustomization default/smf--regional]")
	out.Replace(t, "variants/edge01.yaml", "repo: edge01\n    package: upf", "repo: edge01\n    package: upf.v2").Must(t, named("bootstrap"), ownRepository, "gitops=flux")
	refused(t, out.Replace(t, "variants/edge01.yaml", "repo: edge01\n    package: upf", "repo: edge01\n    package: "+strings.Repeat("u", 60)),
		"bootstrap gitops=flux "+ownRepository, "at most 63")
}

package functions_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const (
	widgetCRD = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com, " +
		"scope: Cluster, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}"
	aWidget    = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: widget}}"
	sopsSecret = "{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: web, annotations: {helm.sh/resource-policy: keep}}, " +
		"stringData: {a: 'ENC[AES256_GCM,data:YQ==,type:str]'}, sops: {mac: 'ENC[AES256_GCM,data:YQ==,type:str]'}}"
)

func accountWith(name, annotations string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s, namespace: web, annotations: {%s}}}", name, annotations)
}

func deliveredBy(settings string) files {
	return files{"settings.yaml": "{apiVersion: specialize.krm/v1alpha1, kind: Bootstrap, metadata: {name: settings, annotations: {specialize.krm/default: 'true'}}, " +
		"spec: {gitURL: 'https://git.example.org/fleet.git', " + settings + "}}\n"}
}

// appOf returns an App and its blueprint.
func appOf(name, spec string, objects ...string) files {
	return files{
		name + ".yaml":                         fmt.Sprintf("{apiVersion: specialize.krm/v1alpha1, kind: App, metadata: {name: %s}, spec: {%s}}\n", name, spec),
		"blueprints/" + name + "/Kptfile":      kptfile(name),
		"blueprints/" + name + "/objects.yaml": strings.Join(objects, "\n---\n") + "\n",
	}
}

func labWith(parts ...files) files {
	fleet := clustersNamed("lab")
	for _, part := range parts {
		fleet = fleet.With("", part)
	}
	return fleet
}

// kustomized returns what kustomize makes of a folder, by name.
func kustomized(t *testing.T, fleet files, dir string) map[string]*krm.Object {
	t.Helper()
	disk := filesys.MakeFsInMemory()
	for name, text := range fleet {
		assert.NilError(t, disk.WriteFile(path.Join("/", name), []byte(text)))
	}
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(disk, path.Join("/", dir))
	assert.NilError(t, err)
	text, err := resources.AsYaml()
	assert.NilError(t, err)
	byName := map[string]*krm.Object{}
	for _, o := range krmtest.Objects(t, string(text)) {
		byName[o.Name()] = o
	}
	return byName
}

func orderedSite(settings string) files {
	return labWith(deliveredBy(settings), appOf("operator", "", widgetCRD), appOf("gadgets", "", aWidget),
		appOf("shop", "after: [gadgets]", accountWith("early", "argocd.argoproj.io/sync-wave: '-1'"), accountWith("shop", ""),
			accountWith("before", "helm.sh/hook: pre-install"), accountWith("later", "helm.sh/hook: post-install")))
}

func TestArgoCDGetsTheOrderAsWaves(t *testing.T) {
	out := settle(t, orderedSite("gitops: argo"), "fleet")
	site := kustomized(t, out, "sites/lab")
	var waves []string
	for _, name := range []string{"web", "widgets.example.com", "widget", "before", "early", "shop", "later"} {
		waves = append(waves, site[name].Annotation("argocd.argoproj.io/sync-wave"))
	}
	assert.DeepEqual(t, waves, []string{"", "1", "2", "3", "4", "5", "6"})
	assert.Equal(t, site["web"].Annotation("argocd.argoproj.io/compare-options"), "IgnoreExtraneous")

	// Another order leaves the packages' own files alone.
	unordered := out.Replace(t, "shop.yaml", "after: [gadgets]", "").Must(t, named("fleet"))
	assert.DeepEqual(t, changed(out, unordered), []string{"shop.yaml", "sites/lab/kustomization.yaml"})
}

func TestFluxGetsTheOrderAsDependsOn(t *testing.T) {
	out := settle(t, settle(t, orderedSite("gitops: flux, standalone: true, dir: net"), "fleet"), "bootstrap")
	assert.Check(t, is.Contains(out["bootstrap/lab.yaml"], "path: ./net/sites/lab/_flux\n"))
	var units []string
	for name, o := range kustomized(t, out, "sites/lab/_flux") {
		units = append(units, fmt.Sprintf("%s %s %v %s", name, o.Get("spec", "path").Text(), o.Get("spec", "wait").Bool(), o.Get("spec", "dependsOn").JSON()))
	}
	slices.Sort(units)
	assert.DeepEqual(t, units, []string{
		`gadgets--lab ./net/sites/lab/gadgets true [{"name":"lab"},{"name":"operator--lab"}]`,
		`operator--lab ./net/sites/lab/operator true [{"name":"lab"}]`,
		`shop--lab ./net/sites/lab/shop true [{"name":"lab"},{"name":"shop--lab.pre"}]`,
		`shop--lab.post ./net/sites/lab/shop/_post true [{"name":"lab"},{"name":"shop--lab"}]`,
		`shop--lab.pre ./net/sites/lab/shop/_pre true [{"name":"lab"},{"name":"gadgets--lab"}]`,
		"web  false null",
	})
	assert.Check(t, is.Len(kustomized(t, out, "sites/lab"), 7))

	own := out.Replace(t, "bootstrap/lab.yaml", "  prune: true\n", "  prune: true\n  serviceAccountName: deployer\n").Must(t, named("fleet"))
	assert.Equal(t, kustomized(t, own, "sites/lab/_flux")["shop--lab"].Get("spec", "serviceAccountName").Text(), "deployer")

	// Flux prunes nothing while its folder is missing.
	emptied := out.Without("operator.yaml", "gadgets.yaml", "shop.yaml").Must(t, named("fleet"), "prune=true")
	assert.Check(t, is.Contains(emptied["sites/lab/_flux/kustomization.yaml"], "resources: []"))
	refused(t, out.Without("settings.yaml"), "fleet", "the Bootstrap that those are made from is gone")
	refused(t, out.With("", deliveredBy("gitops: flux, dir: net")), "fleet", "would go to another namespace or cluster")
	refused(t, out, "bootstrap dir=other", "would not know the settings of this run")
	refused(t, out, "bootstrap gitops=argo", "fleet writes the sites for flux")
}

func TestAMoveUnderFluxTakesTwoCommits(t *testing.T) {
	shared := accountWith("shared", "")
	a, b := appOf("a", "", accountWith("a", ""), shared), appOf("b", "", accountWith("b", ""))
	moved := appOf("a", "", accountWith("a", "")).With("", appOf("b", "", accountWith("b", ""), shared))
	live := labWith(deliveredBy("gitops: flux"), a, b).Must(t, named("fleet")).Must(t, named("bootstrap"))
	refused(t, live.With("", moved), "fleet", "ServiceAccount web/shared", "from the Flux Kustomization a--lab to b--lab", "two commits")
	refused(t, live.With("", moved).With("", deliveredBy("gitops: flux, prune: false")), "fleet", "two commits")
	refused(t, live.Without("a.yaml").With("", appOf("c", "", shared)), "fleet prune=true", "a--lab to c--lab")
	refused(t, live.With("", clustersNamed("edge")), "fleet rename=lab:edge", "a--lab to a--edge")
	refused(t, live.With("", deliveredBy("gitops: flux, units: site")), "fleet", "first run with units: package")

	marked := live.With("", deliveredBy("gitops: flux, prune: false")).Must(t, named("fleet"))
	marked.With("", moved).With("", deliveredBy("gitops: flux")).Must(t, named("fleet"))
	byHand := appOf("a", "", accountWith("a", ""), accountWith("shared", "kustomize.toolkit.fluxcd.io/prune: disabled"))
	live.With("", byHand).Must(t, named("fleet")).With("", moved).Must(t, named("fleet"))
	for _, settings := range []string{"gitops: argo", "gitops: flux, units: site"} {
		labWith(deliveredBy(settings), a, b).Must(t, named("fleet")).With("", moved).Must(t, named("fleet"))
	}
}

func TestBootstrapKeepsTheToolAndTheUnitsOfTheEarlierRun(t *testing.T) {
	live := labWith(appOf("a", "", widgetCRD)).Must(t, named("fleet")).Must(t, named("bootstrap"), oneRepository, "gitops=flux", "standalone=true")
	assert.Equal(t, diff(live, live.Must(t, named("bootstrap"), oneRepository)), "")
	assert.Equal(t, diff(live, live.Must(t, named("fleet"))), "")
	stored := live.With("", deliveredBy("gitops: flux, standalone: true")).Must(t, named("fleet")).Must(t, named("bootstrap"))
	assert.DeepEqual(t, mentions(stored, "_flux"), []string{})
	assert.Check(t, is.Contains(stored["sites/lab/a/objects.yaml"], "kustomize.toolkit.fluxcd.io/prune"))
	assert.DeepEqual(t, changed(stored, stored.Without("settings.yaml").Must(t, named("fleet"))), []string{"settings.yaml"})
}

func TestKeptObjectsAndTheirNamespaceOutliveThePackage(t *testing.T) {
	const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: web}}"
	kept := accountWith("kept", "helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: Validate=false")
	for tool, mark := range map[string]string{"flux": `prune":"disabled"`, "argo": "Prune=false", "configsync": `deletion":"detach"`} {
		isMarked := func(o *krm.Object) bool { return strings.Contains(string(o.Root().JSON()), mark) }
		out := settle(t, labWith(deliveredBy("gitops: "+tool), appOf("a", "", namespace, widgetCRD, kept, accountWith("plain", ""))), "fleet")
		for name, o := range kustomized(t, out, "sites/lab") {
			assert.Check(t, isMarked(o) == (name != "plain"), "%s under %s", name, tool)
		}
		assert.Check(t, is.Contains(out["sites/lab/a/objects.yaml"], "Validate=false"))
		later := out.With("", appOf("a", "", namespace)).Must(t, named("fleet"), "prune=true")
		assert.Check(t, isMarked(kustomized(t, later, "sites/lab")["web"]), tool)
	}
}

func TestAnEncryptedSecretNeedsAToolThatDecrypts(t *testing.T) {
	app := appOf("a", "", sopsSecret)
	refused(t, labWith(deliveredBy("gitops: configsync"), app), "fleet", "Config Sync cannot decrypt")
	refused(t, labWith(deliveredBy("gitops: argo"), app), "fleet", "Argo CD cannot decrypt")
	out := labWith(deliveredBy("gitops: argo, sops: true"), app).Must(t, named("fleet"))
	assert.Equal(t, out["sites/lab/a/objects.yaml"], sopsSecret+"\n")
	assert.Check(t, is.Contains(kustomized(t, out, "sites/lab")["key"].Annotation("argocd.argoproj.io/sync-options"), "Prune=false"))

	whole := deliveredBy("gitops: flux, units: site")
	assert.Check(t, is.Contains(labWith(whole, app).Must(t, named("fleet")).Must(t, named("bootstrap"))["bootstrap/lab.yaml"], "name: sops-age"))
	live := labWith(whole, appOf("a", "", widgetCRD)).Must(t, named("fleet")).Must(t, named("bootstrap")).With("", appOf("b", "", sopsSecret))
	refused(t, live, "fleet", "does not decrypt", "sops=true")
	live.Must(t, named("bootstrap"), "sops=true").Must(t, named("fleet"))
}

func TestConfigSyncGetsNothingThatItRefuses(t *testing.T) {
	site := func(objects ...string) files {
		return labWith(deliveredBy("gitops: configsync"), appOf("operator", "", widgetCRD), appOf("a", "", objects...))
	}
	const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a%s}}"
	out := kustomized(t, settle(t, site(
		"{apiVersion: v1, kind: Service, metadata: {name: s, namespace: resource-group-system, uid: a, generation: 1, resourceVersion: '1', "+
			"creationTimestamp: '2020-01-01T00:00:00Z'}, spec: {ports: [{port: 80}]}, status: {loadBalancer: {}}}",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r, namespace: default}}"), "fleet"), "sites/lab")
	assert.Equal(t, string(out["s"].Get("metadata").JSON()), `{"name":"s","namespace":"resource-group-system"}`)
	assert.Check(t, !out["s"].Get("status").Exists() && out["r"].Namespace() == "" && out["resource-group-system"] == nil)
	for _, objects := range [][]string{
		{"{apiVersion: v1, kind: Namespace, metadata: {name: config-management-system}}"},
		{fmt.Sprintf(account, ", ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: a}]")},
		{fmt.Sprintf(account, ", annotations: {configsync.gke.io/manager: a}")},
		{"{apiVersion: configsync.gke.io/v1beta1, kind: RootSync, metadata: {name: lab, namespace: config-management-system}}"},
		{"{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, namespace: web}}"},
		{fmt.Sprintf(account, ""), fmt.Sprintf(account, ", namespace: default")},
	} {
		refused(t, site(objects...), "fleet", "Config Sync", "refuse the whole site")
	}
}

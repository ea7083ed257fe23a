//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/flux"
	"github.com/specialize/specialize/e2e/internal/githost"
	"github.com/specialize/specialize/e2e/internal/liveporch"
	"github.com/specialize/specialize/e2e/internal/loopback"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// porchUser is someone who follows docs/guides/porch.md on the example fleet.
type porchUser struct {
	t     *testing.T
	porch liveporch.Porch
	git   *githost.Host
	// home is where the guide's commands run. It holds the folder fleet.
	home, fleet, programs string
}

// withPorch runs a test on a management cluster that has been through the guide's step 2.
func withPorch(t *testing.T, test func(*porchUser)) {
	dir := prebuilt(t, "PORCH")
	clusterCRD := product.Corpus(t, "nephio", "crds", "infra.nephio.org_workloadclusters.yaml")
	loopback.Only(t, func() {
		u := &porchUser{t: t, porch: liveporch.Start(t, dir), git: githost.Start(t), fleet: exampleFleet(t), programs: filepath.Join(dir, "bin")}
		u.home = filepath.Dir(u.fleet)
		for _, name := range []string{"blueprints", "regional", "edge01", "edge02", "edge03"} {
			u.git.Create(t, name)
		}
		u.porch.Kubectl(t, "", "create", "-f", clusterCRD).Must(t)
		u.follow("specialize crds --porch")
		u.porch.AwaitCRDs(t)
		test(u)
	})
}

// follow runs the guide's block of commands that holds a text.
func (u *porchUser) follow(text string) {
	t := u.t
	t.Helper()
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readFile(t, product.Path("docs", "guides", "porch.md")), -1)
	i := slices.IndexFunc(blocks, func(block []string) bool { return strings.Contains(block[1], text) })
	assert.Assert(t, i >= 0, "the guide has no command with %q", text)
	script := "PATH='" + u.programs + "':$PATH\n" + strings.ReplaceAll(blocks[i][1], "https://git.example.org", u.git.URL)
	command := append([]string{"-C", u.home, "HOME=" + t.TempDir()}, readersEnvironment(t)...)
	product.Exec(t, "", "env", append(command, "KUBECONFIG="+u.porch.Kubeconfig, "sh", "-ec", script)...).Must(t)
}

func (u *porchUser) publishBlueprints() {
	product.Run(u.t, "", "adopt", u.fleet, "--", "registry="+liveporch.Registry, "tag="+liveporch.Tag).Must(u.t)
	u.follow("git clone")
	u.follow("--deployment")
	u.porch.StartControllers(u.t)
}

func (u *porchUser) writeVariants() {
	u.t.Helper()
	product.Run(u.t, "", "fleet", u.fleet, "--require-ready", "--", "output=variants").Must(u.t)
}

// sites returns what output=packages deploys to each cluster, from the same inputs and plans.
func (u *porchUser) sites() map[string]objects.Object {
	t, twin := u.t, copyOf(u.t, u.fleet)
	assert.NilError(t, os.RemoveAll(filepath.Join(twin, "variants")))
	product.Run(t, "", "fleet", twin, "--", "output=packages").Must(t)
	all := map[string]objects.Object{}
	for file, list := range objects.Read(t, filepath.Join(twin, "sites")) {
		cluster, _, _ := strings.Cut(file, "/")
		for _, o := range objects.Where(list, objects.Object.Deployable) {
			all[cluster+": "+o.ID()] = o
		}
	}
	return all
}

// awaitSites waits until every package is ready, and each cluster has what output=packages gives it. It returns those with a draft.
func (u *porchUser) awaitSites() (drafts []string) {
	t, want := u.t, u.sites()
	t.Helper()
	apiserver.Await(t, func() error {
		revisions, err := u.porch.Revisions(t)
		got := map[string]objects.Object{}
		drafts = nil
		for name, r := range revisions {
			if r.Unready != nil {
				return fmt.Errorf("%s is not ready: %q", r.Name, r.Unready)
			}
			if r.IsDraft {
				drafts = append(drafts, name)
			}
			cluster, _, _ := strings.Cut(name, "/")
			for _, o := range objects.Where(r.Objects, objects.Object.Deployable) {
				o.DeleteAnnotations("internal.kpt.dev/upstream-identifier")
				assert.Assert(t, got[cluster+": "+o.ID()] == nil, "%s has %s twice", cluster, o.ID())
				got[cluster+": "+o.ID()] = o
			}
		}
		if difference := cmp.Diff(want, got); err == nil && difference != "" {
			return fmt.Errorf("Porch's packages differ from output=packages:\n%s", difference)
		}
		return err
	})
	slices.Sort(drafts)
	return drafts
}

// roll takes a change through steps 4 and 5, and checks which packages it has touched.
func (u *porchUser) roll(touched ...string) {
	u.t.Helper()
	u.writeVariants()
	u.follow("kubectl apply --server-side")
	drafts := u.awaitSites()
	if touched != nil {
		assert.DeepEqual(u.t, drafts, touched)
	}
	u.follow("porchctl rpkg approve")
}

func (u *porchUser) awaitUnready(pkg, cause string) {
	u.t.Helper()
	apiserver.Await(u.t, func() error {
		revisions, err := u.porch.Revisions(u.t)
		if unready := strings.Join(revisions[pkg].Unready, "\n"); err == nil && !strings.Contains(unready, cause) {
			return fmt.Errorf("%s should not be ready, since %q; its gates say %q", pkg, cause, unready)
		}
		return err
	})
}

const probeKptfile = `apiVersion: kpt.dev/v1
kind: Kptfile
metadata:
  name: probe
pipeline:
  mutators:
  - {image: "ghcr.io/kptdev/krm-functions-catalog/apply-replacements:v0.1.5", configPath: context.yaml}
`

// probeContext has a key of the blueprint's own, and a replacement that reads it.
const probeContext = `apiVersion: v1
kind: ConfigMap
metadata:
  name: kptfile.kpt.dev
  annotations: {config.kubernetes.io/local-config: "true"}
data: {name: probe, seconds: "45"}
`

const probeReplacement = `apiVersion: fn.kpt.dev/v1alpha1
kind: ApplyReplacements
metadata:
  name: seconds
  annotations: {config.kubernetes.io/local-config: "true"}
replacements:
- source: {kind: ConfigMap, name: kptfile.kpt.dev, fieldPath: data.seconds}
  targets: [{select: {kind: Probe}, fieldPaths: [spec.seconds]}]
`

const porchInputs = `apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata: {name: probe}
spec:
  upstream: {repo: blueprints, package: probe, workspaceName: v1}
  targets: [{repositories: [{name: edge01}, {name: edge02}]}]
---
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: probe}
spec: {clusters: [edge01], packages: [probe], values: {seconds: 5}}
---
apiVersion: specialize.krm/v1alpha1
kind: NumberPool
metadata: {name: cell-ids}
spec: {range: 100-199}
---
apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: cells}
spec:
  packages: [upf]
  numbers: {cell: cell-ids}
  patches:
  - target: {kind: NFDeployment}
    patch: 'metadata: {labels: {cell: "${cell:string}"}}'
  - target: {kind: NetworkAttachmentDefinition}
    patch: 'metadata: {labels: {attached: "yes"}}'
    stage: after
`

const n11 = `apiVersion: req.nephio.org/v1alpha1
kind: Interface
metadata:
  name: n11
  annotations:
    config.kubernetes.io/local-config: "true"
    specializer.nephio.org/owner: workload.nephio.org/v1alpha1.NFDeployment.amf-example
    specializer.nephio.org/namespace: control-plane
spec: {networkInstance: {name: control}, cniType: macvlan, attachmentType: vlan}
`

func TestPorchGivesEachSiteWhatOutputPackagesGives(t *testing.T) {
	withPorch(t, func(u *porchUser) {
		addProbe(t, u.fleet)
		for name, text := range map[string]string{
			"blueprints/probe/Kptfile": probeKptfile, "blueprints/probe/package-context.yaml": probeContext, "blueprints/probe/context.yaml": probeReplacement,
			"blueprints/amf/n11.yaml": n11, "more.yaml": porchInputs,
		} {
			writeFile(t, u.fleet, name, text)
		}
		u.publishBlueprints()
		u.roll()

		t.Log("Porch settles")
		time.Sleep(10 * time.Second)
		assert.Check(t, is.Len(u.awaitSites(), 0))

		t.Log("an add-on's Override changes, and another goes")
		editFile(t, u.fleet, "overrides.yaml", "logLevel: debug", "logLevel: trace")
		editFile(t, u.fleet, "more.yaml", "values: {seconds: 5}", "values: {}")
		u.roll("edge01/probe", "regional/log-agent")

		t.Log("a number changes, a patch goes, and so does a setting")
		editFile(t, u.fleet, "plans/edge01.yaml", `"100":`, `"150":`)
		editFile(t, u.fleet, "more.yaml", "  - target: {kind: NetworkAttachmentDefinition}\n    patch: 'metadata: {labels: {attached: \"yes\"}}'\n    stage: after\n", "")
		editFile(t, u.fleet, "topology.yaml", "      capacity:\n        maxDownlinkThroughput: 10G\n", "")
		u.roll("edge01/upf", "edge02/upf", "edge03/upf", "regional/smf")

		t.Log("a WorkloadCluster changes")
		editFile(t, u.fleet, "clusters.yaml", "bond0", "bond1")
		u.roll("regional/amf", "regional/smf")

		t.Log("a variant comes before its slice")
		editFile(t, u.fleet, "plans/edge01.yaml", "10.4.0.2:", "10.4.0.50:")
		u.writeVariants()
		u.porch.Kubectl(t, objects.YAML(t, objects.Read(t, filepath.Join(u.fleet, "variants")).OfKind("PackageVariant")...), "apply", "--server-side", "-f", "-").Must(t)
		u.awaitUnready("edge01/upf", "change any annotation of the PackageVariant")
		u.awaitUnready("regional/smf", "change any annotation of the PackageVariant")
		u.follow("kubectl apply --server-side")
		u.porch.Kubectl(t, "", "annotate", "packagevariants", "--all", "again=1").Must(t)
		u.roll("edge01/upf", "regional/smf")

		t.Log("an upgrade drops an Interface")
		assert.NilError(t, os.Remove(filepath.Join(u.fleet, "blueprints", "amf", "n11.yaml")))
		u.follow("tag amf/v2")
		editFile(t, u.fleet, "topology.yaml", "amf, revision: v1", "amf, revision: v2")
		u.writeVariants()
		u.follow("kubectl apply --server-side")
		u.awaitUnready("regional/amf", "porchctl rpkg pull")
		u.follow("porchctl rpkg pull")
		u.roll("regional/amf")

		t.Log("Flux deploys what Porch has published")
		u.deployWithFlux("regional", "amf", "smf", "log-agent")
		assert.Check(t, is.Contains(u.porch.Kubectl(t, "", "get", "nfdeployments", "-n", "control-plane").Must(t), "smf-regional"))
	})
}

func TestPorchTakesNephiosOwnBlueprints(t *testing.T) {
	withPorch(t, func(u *porchUser) {
		assert.NilError(t, os.RemoveAll(u.fleet))
		assert.NilError(t, os.Rename(stockFleet(t), u.fleet))
		writeFile(t, u.fleet, "topology.yaml", strings.ReplaceAll(readFile(t, u.fleet, "topology.yaml"), "repository: catalog", "repository: blueprints"))
		for _, name := range []string{"regional", "edge01", "edge02"} {
			assert.NilError(t, os.Remove(filepath.Join(u.fleet, name+".yaml")))
		}
		first := workloadCluster("regional", "core") + "---\n" + workloadCluster("edge01", "edge")
		writeFile(t, u.fleet, "clusters.yaml", first)
		u.publishBlueprints()
		u.roll("edge01/free5gc-upf", "regional/amf", "regional/smf")

		t.Log("a new UPF reaches the published AMF and SMF, which both depend on it")
		writeFile(t, u.fleet, "clusters.yaml", first+"---\n"+workloadCluster("edge02", "edge"))
		u.roll("edge02/free5gc-upf", "regional/amf", "regional/smf")
	})
}

// deployWithFlux lets the management cluster stand in for a workload cluster.
func (u *porchUser) deployWithFlux(cluster string, packages ...string) {
	t := u.t
	installNFKinds(t, u.porch.Server)
	agent := flux.Start(t, u.porch.Server)
	product.Run(t, "", "bootstrap", u.fleet, "--", "gitops=flux", "standalone=true", "namespace=default", "public=true", "gitURL="+u.git.URL+"/{cluster}.git").Must(t)
	agent.Kubectl(t, "", "apply", "-l", "specialize.krm/apply-to=workload", "-f", filepath.Join(u.fleet, "bootstrap", cluster+".yaml")).Must(t)
	commit, _, _ := strings.Cut(githost.Git(t, u.home, "ls-remote", u.git.URL+"/"+cluster+".git", "refs/heads/main"), "\t")
	for _, pkg := range packages {
		agent.Sync(t, pkg+"--"+cluster, commit)
	}
}

const variantSets = `apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata: {name: listed}
spec:
  upstream: {repo: blueprints, package: probe, workspaceName: v1}
  targets:
  - repositories: [{name: edge01, packageNames: [first, a-name-that-is-too-long-for-the-name-of-its-package-variant]}]
    template:
      adoptionPolicy: adoptExisting
      deletionPolicy: orphan
      labels: {a: b, c: d}
      labelExprs: [{key: c, valueExpr: "target.repo + '-' + repoDefault"}, {keyExpr: repoDefault, valueExpr: upstream.name}]
      annotationExprs: [{key: package, valueExpr: target.package}]
      packageContext: {data: {x: "1"}, dataExprs: [{key: pkg, valueExpr: packageDefault}], removeKeys: [z], removeKeyExprs: ["'a'", "'z'"]}
      injectors: [{kind: WorkloadCluster, nameExpr: repository.name}]
      pipeline:
        mutators: [{image: "ghcr.io/kptdev/krm-functions-catalog/set-namespace:v0.4.5", configMapExprs: [{key: namespace, valueExpr: packageDefault}]}]
---
apiVersion: config.porch.kpt.dev/v1alpha2
kind: PackageVariantSet
metadata: {name: selected}
spec:
  upstream: {repo: blueprints, package: probe, workspaceName: v1}
  targets:
  - repositorySelector: {matchExpressions: [{key: tier, operator: In, values: [core]}]}
    template:
      downstream: {packageExpr: "'probe-' + target.name"}
  - objectSelector: {apiVersion: infra.nephio.org/v1alpha1, kind: WorkloadCluster, matchLabels: {tier: edge}}
    template:
      downstream: {package: by-object}
      packageContext: {dataExprs: [{key: region, valueExpr: target.labels.region}]}
`

func TestPorchExpandsASetAsWeDo(t *testing.T) {
	withPorch(t, func(u *porchUser) {
		addProbe(t, u.fleet)
		// edge01 gets the probe three times, and only one package of a cluster may deploy a CRD.
		assert.NilError(t, os.Remove(filepath.Join(u.fleet, "blueprints", "probe", "crd.yaml")))
		u.publishBlueprints()
		u.porch.Kubectl(t, "", "label", "repository", "regional", "tier=core").Must(t)
		u.porch.Kubectl(t, variantSets, "apply", "-f", filepath.Join(u.fleet, "clusters.yaml"), "-f", "-").Must(t)

		writeFile(t, u.fleet, "sets.yaml", variantSets)
		u.writeVariants()
		ours := map[string]objects.Object{}
		for _, o := range objects.Read(t, filepath.Join(u.fleet, "variants")).OfKind("PackageVariant") {
			if o.Text("spec", "upstream", "package") == "probe" {
				ours[o.Name()] = withoutOurAdditions(o.Map("spec"))
			}
		}
		assert.Assert(t, is.Len(ours, 6))
		apiserver.Await(t, func() error {
			theirs := map[string]objects.Object{}
			for _, o := range u.porch.List(t, "packagevariants") {
				theirs[o.Name()] = withoutOurAdditions(o.Map("spec"))
			}
			if difference := cmp.Diff(theirs, ours); difference != "" {
				return fmt.Errorf("our variants differ from Porch's:\n%s\n%v", difference, u.porch.List(t, "packagevariantsets"))
			}
			return nil
		})
	})
}

// withoutOurAdditions takes out of a variant's spec what serves its slice and its Namespaces.
func withoutOurAdditions(spec objects.Object) objects.Object {
	context := spec.Map("packageContext")
	delete(context.Map("data"), "slice-digest")
	delete(context.Map("data"), "make-namespaces")
	if len(context.Map("data")) == 0 && context["removeKeys"] == nil {
		delete(spec, "packageContext")
	}
	spec["injectors"] = append([]objects.Object{}, objects.Where(spec.List("injectors"), func(i objects.Object) bool { return i.Kind() != "SitePlan" })...)
	return spec
}

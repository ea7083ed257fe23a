package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/podman"
	"github.com/specialize/specialize/e2e/internal/product"
)

// fleetWith returns a fleet that puts one blueprint, as the package app, on the clusters old and new. They run
// Kubernetes 1.30 and 1.34.
func fleetWith(t *testing.T, blueprint string) string {
	dir := t.TempDir()
	assert.NilError(t, os.CopyFS(filepath.Join(dir, "blueprints", "app"), os.DirFS(blueprint)))
	writeFile(t, dir, "Kptfile", "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: fleet}}")
	writeFile(t, dir, "set.yaml", `{apiVersion: config.porch.kpt.dev/v1alpha2, kind: PackageVariantSet, metadata: {name: app},
  spec: {upstream: {repo: blueprints, package: app, workspaceName: main}, targets: [{repositorySelector: {}}]}}`)
	for name, version := range map[string]string{"old": "1.30", "new": "1.34"} {
		writeFile(t, dir, name+".yaml", fmt.Sprintf(`{apiVersion: infra.nephio.org/v1alpha1, kind: WorkloadCluster, spec: {clusterName: %s},
  metadata: {name: %[1]s, annotations: {kube-version.specialize.krm/target: %q}}}`, name, version))
	}
	return dir
}

// deployedAt returns what a GitOps agent would apply for a site's package.
func deployedAt(t *testing.T, fleet, site string) map[string]objects.Object {
	return kubectlKustomize(t, filepath.Join(fleet, "sites", site, "app"))
}

func kubectlKustomize(t *testing.T, dir string) map[string]objects.Object {
	return objects.ByID(t, objects.Parse(t, product.Exec(t, "", product.Tool(t, "kubernetes-1.34.*/bin/kubectl"), "kustomize", dir).Must(t)))
}

func TestAKustomizeBlueprintGivesWhatKubectlGives(t *testing.T) {
	t.Parallel()
	blueprint := product.Path("e2e", "testdata", "kustomize")
	fleet := fleetWith(t, blueprint)
	product.Run(t, "", "fleet", fleet, "--", "kustomize=true").Must(t)
	want := kubectlKustomize(t, blueprint)
	assert.Assert(t, cmp.Len(want, 4))
	objects.AssertSame(t, deployedAt(t, fleet, "new"), want)
	product.Run(t, "", "fleet", fleet, "--check", "--", "kustomize=true").Must(t)
}

func helm(t *testing.T) string { return product.Tool(t, "helm-*/bin/helm") }

// withoutPrograms runs specialize with nothing on its PATH, and with a setting of Helm's that must have no effect.
func withoutPrograms(t *testing.T, args ...string) product.Result {
	return product.Exec(t, "", "env", append([]string{"PATH=", "HELM_NAMESPACE=elsewhere", product.Binary(t)}, args...)...)
}

const sizeOverride = `apiVersion: specialize.krm/v1alpha1
kind: Override
metadata: {name: large}
spec:
  clusters: [new]
  patches:
  - target: {kind: RenderHelmChart}
    patch: '[{op: add, path: /helmCharts/0/templateOptions/values/valuesInline/size, value: 7}]'
`

func TestAChartGivesEachSiteWhatHelmGives(t *testing.T) {
	t.Parallel()
	blueprint := product.Path("e2e", "testdata", "helm")
	fleet := fleetWith(t, blueprint)
	writeFile(t, fleet, "override.yaml", sizeOverride)
	withoutPrograms(t, "fleet", fleet).Must(t)
	for site, flags := range map[string][]string{"old": {"--kube-version=1.30", "--set=size=2"}, "new": {"--kube-version=1.34", "--set=size=7"}} {
		want := objects.ByID(t, objects.Parse(t, product.Exec(t, "", helm(t), append(flags, "template", "front", filepath.Join(blueprint, "charts", "cache"),
			"--namespace=shop", "--include-crds", "--skip-tests", "--values="+filepath.Join(blueprint, "production.yaml"))...).Must(t)))
		assert.Assert(t, cmp.Len(want, 5))
		delete(want, "v1 Pod shop/wipe")
		objects.AssertSame(t, deployedAt(t, fleet, site), want)
	}
	withoutPrograms(t, "fleet", fleet, "--check").Must(t)

	// Only this one site gets a random password.
	before := objects.Read(t, filepath.Join(fleet, "sites"))
	editFile(t, fleet, "override.yaml", "size, value: 7", `password, value: ""`)
	refused := withoutPrograms(t, "fleet", fleet)
	assert.Equal(t, refused.Code, 1)
	assert.Assert(t, cmp.Regexp(`blueprints/app/Kptfile, for new/app: .*differ in stringData.password of Secret shop/front,`, refused.Stderr))
	objects.AssertSame(t, objects.Read(t, filepath.Join(fleet, "sites")), before)
}

func TestRenderKeepsAChartsObjectsUpToDate(t *testing.T) {
	t.Parallel()
	dir := copyOf(t, product.Path("e2e", "testdata", "helm"))
	size := func() string {
		withoutPrograms(t, "render", dir).Must(t)
		withoutPrograms(t, "render", dir, "--check").Must(t)
		return objects.Parse(t, readFile(t, dir, "rendered", "front", "configmap_front.yaml"))[0].Text("data", "size")
	}
	assert.Equal(t, size(), "2")
	editFile(t, dir, "release.yaml", "      valuesInline:", "      valuesMerge: merge\n      valuesInline:")
	assert.Equal(t, size(), "9")

	// A packaged chart serves as well.
	charts := filepath.Join(dir, "charts")
	editFile(t, charts, "cache/templates/hooks.yaml", `"migrate" "pre-install,pre-upgrade" `, "")
	product.Exec(t, "", helm(t), "package", filepath.Join(charts, "cache"), "--destination", charts).Must(t)
	assert.NilError(t, os.RemoveAll(filepath.Join(charts, "cache")))
	assert.Equal(t, size(), "9")
	_, err := os.Stat(filepath.Join(dir, "rendered", "front", "pod_migrate.yaml"))
	assert.Assert(t, os.IsNotExist(err))

	editFile(t, dir, "release.yaml", "releaseName: front", "releaseName: Not_A_Name")
	assert.Assert(t, cmp.Regexp(`cannot name a release`, withoutPrograms(t, "render", dir).Stderr))
}

// importImage makes an image of a static program, with no registry.
func importImage(t *testing.T, engine podman.Engine, image, program string, args string) {
	archive := filepath.Join(t.TempDir(), "image.tar")
	product.Exec(t, "", "tar", "-cf", archive, "-C", filepath.Dir(program), filepath.Base(program)).Must(t)
	entrypoint := fmt.Sprintf(`ENTRYPOINT ["/%s", %s]`, filepath.Base(program), args)
	engine.Exec(t, "", "podman", "import", "--change", entrypoint, archive, image).Must(t)
}

func TestAnImageOfOnesOwnRunsUnderPodman(t *testing.T) {
	t.Parallel()
	blueprint := t.TempDir()
	writeFile(t, blueprint, "web.yaml", "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports: [{port: 80}]\n")
	writeFile(t, blueprint, "Kptfile", `{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: app}, pipeline: {mutators: [
  {image: 'localhost/own-script:v1', configMap: {source: 'for r in ctx.resource_list["items"]: r["metadata"]["labels"] = {"by": "image"}'}}]}}`)
	fleet, engine := fleetWith(t, blueprint), podman.New(t)
	importImage(t, engine, "localhost/own-script:v1", product.Binary(t), `"starlark"`)
	run := func(flags ...string) product.Result {
		return engine.Exec(t, "", append([]string{product.Binary(t), "fleet", fleet}, flags...)...)
	}

	assert.Assert(t, cmp.Contains(run("--allow-exec").Stderr, "run with --allow-containers"))
	run("--allow-containers").Must(t)
	assert.Equal(t, deployedAt(t, fleet, "old")["v1 Service /web"].Text("metadata", "labels", "by"), "image")
	run("--allow-containers", "--check").Must(t)

	// A container that does not end is stopped, and not only its client.
	editFile(t, fleet, "blueprints/app/Kptfile", `for r in ctx.resource_list["items"]: r["metadata"]["labels"] = {"by": "image"}`,
		`[len("x" * 10000000) for i in range(1000000)]`)
	assert.Assert(t, cmp.Contains(run("--allow-containers", "--step-timeout=5s").Stderr, "ended at the time limit of 5s"))
	assert.Equal(t, engine.Exec(t, "", "podman", "ps", "--quiet").Must(t), "")
}

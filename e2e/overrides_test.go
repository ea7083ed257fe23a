package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/kpt"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/porch"
	"github.com/specialize/specialize/e2e/internal/product"
)

// randomOverrides returns a value for every site, and the given number of Overrides that each have one patch.
func randomOverrides(random *rand.Rand, count int) string {
	choices := []string{"", "clusters: [edge01]", "clusters: [edge02, regional]", "clusterSelector: {matchLabels: {tier: edge}}"}
	patches := [][2]string{
		{"upf", `{target: {kind: Capacity}, patch: 'spec: {maxSessions: "${n}"}'}`},
		{"upf", `{target: {kind: NFDeployment}, patch: 'metadata: {labels: {site: "${cluster.name}-${n}"}}'}`},
		{"upf", `{target: {kind: NFDeployment}, stage: after, patch: '[{op: replace, path: /spec/provider, value: "upf${n}.example.org"}]'}`},
		{"upf", `{target: {kind: NetworkAttachmentDefinition, name: .*-n6}, stage: after, patch: 'metadata: {annotations: {n: "${n:string}"}}'}`},
		{"upf", `{target: {kind: Namespace}, optional: true, patch: '$patch: delete'}`},
		{"log-agent", `{target: {kind: DaemonSet}, patch: 'spec: {template: {spec: {containers: [{name: sidecar, image: "sidecar:${n}"}]}}}', stage: after}`},
		{"log-agent", `{target: {kind: DaemonSet}, patch: '[{op: add, path: /spec/template/spec/containers/0/args/-, value: "--flush=${n}"}]'}`},
	}
	const head = "apiVersion: specialize.krm/v1alpha1\nkind: Override\nmetadata: {name: %s}\nspec:\n  %s\n"
	documents := []string{fmt.Sprintf(head, "number", fmt.Sprintf("values: {n: %d}", 1+random.IntN(999)))}
	for i, pick := range random.Perm(len(patches))[:count] {
		spec := fmt.Sprintf("%s\n  packages: [%s]\n  patches: [%s]", choices[random.IntN(len(choices))], patches[pick][0], patches[pick][1])
		documents = append(documents, fmt.Sprintf(head, fmt.Sprint("patch-", i), spec))
	}
	return strings.Join(documents, "---\n")
}

// The drafts live through all three rounds, so they are rendered again after their patches have changed and have gone.
func TestFleetExpandAndKptAgreeOnRandomOverrides(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, packages := rand.New(rand.NewPCG(seed, 1)), exampleFleet(t)
			variants := copyOf(t, packages)
			product.Run(t, "", "adopt", variants, "--", "exec=true").Must(t)
			catalog := kpt.Repository(copyOf(t, filepath.Join(variants, "blueprints")))
			catalog.Publish(t, "v1")
			drafts := map[string]porch.Draft{}

			for _, count := range []int{5, 3, 0} {
				overrides := randomOverrides(random, count)
				writeFile(t, packages, "random.yaml", overrides)
				writeFile(t, variants, "random.yaml", overrides)
				product.Run(t, "", "fleet", packages).Must(t)
				product.Run(t, "", "fleet", variants, "--", "output=variants").Must(t)

				fromSlices, fromInputs := copyOf(t, variants), copyOf(t, packages)
				assert.NilError(t, os.Remove(filepath.Join(fromSlices, "random.yaml")))
				assert.NilError(t, os.RemoveAll(filepath.Join(fromInputs, "sites")))
				product.Run(t, "", "nf-topology", fromInputs).Must(t)
				for _, dir := range []string{fromSlices, fromInputs} {
					product.Run(t, "", "expand", dir).Must(t)
					product.Run(t, "", "render", dir).Must(t)
				}

				tree := withoutBlueprints(objects.Read(t, variants))
				management := objects.Where(tree.All(), objects.Object.Deployable)
				for _, variant := range tree.OfKind("PackageVariant") {
					site := filepath.Join("sites", variant.Text("spec", "downstream", "repo"), variant.Text("spec", "downstream", "package"))
					want := deployed(t, filepath.Join(packages, site))
					objects.AssertSame(t, deployed(t, filepath.Join(fromSlices, site)), want)
					objects.AssertSame(t, deployed(t, filepath.Join(fromInputs, site)), want)
					if strings.Contains(site, "edge03") || strings.Contains(site, "amf") { // which show nothing new
						continue
					}
					if _, exists := drafts[site]; !exists {
						drafts[site] = porch.Clone(t, catalog, variant)
					}
					drafts[site].Reconcile(t, variant, management)
					objects.AssertSame(t, deployed(t, drafts[site].Dir), want)
					kpt.Render(t, drafts[site].Dir)
					objects.AssertSame(t, deployed(t, drafts[site].Dir), want)
					assert.Check(t, cmp.Len(drafts[site].Unready(t), 0), site)
				}
			}
		})
	}
}

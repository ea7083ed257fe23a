package gate

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// trial is one edit of one object. Each has a name of its own, so that one run can judge them all.
type trial struct {
	name string
	// old and edited have the original's name.
	old, edited objects.Object
	refusal     string
}

func named(o objects.Object, i int) objects.Object {
	o = clone(o)
	if o.Kind() == "CustomResourceDefinition" { // whose name follows from its group
		group := fmt.Sprintf("trial-%d.example.org", i)
		o.Map("metadata")["name"] = "backups." + group
		if own := o.Text("spec", "group"); own != "" {
			o.Map("spec")["group"] = strings.Replace(own, "shop.example.org", group, 1)
		}
		return o
	}
	o.Map("metadata")["name"] = fmt.Sprint("trial-", i)
	return o
}

// strictOnPurpose has the starts of the edits that the gate refuses although a server takes them.
var strictOnPurpose = []string{
	// The Service would stay headless without a word.
	"Service db.spec.clusterIP", "Service db.spec is removed",
	// An update drops the empty map that these leave. A new site would refuse it.
	"Deployment web.spec.template.spec.containers[0].lifecycle.preStop.exec is removed",
	"Deployment web.spec.template.spec.securityContext.seccompProfile.type is removed",
}

func TestTheGateAndAServerAgreeOnEveryEditOfOneField(t *testing.T) {
	t.Parallel()
	server := startServer(t).Client(t)
	var trials []*trial
	var definition objects.Object
	for _, name := range blueprints {
		for _, o := range sample(t, name, "shop") {
			apiserver.Await(t, func() error { return apply(server, o) })
			if o.Kind() == "CustomResourceDefinition" {
				definition = o
			}
			for _, e := range objectEdits(o) {
				if e.name != ".metadata.labels becomes a list" { // which would end the reading of them all
					trials = append(trials, &trial{name: o.Kind() + " " + o.Name() + e.name, old: o, edited: e.value.(map[string]any)})
				}
			}
		}
	}
	trials = append(trials, largerEdits(t, server)...)
	findFaults(t, trials, definition)
	findImmutables(t, trials, definition)

	refused := 0
	for _, tr := range trials {
		err := server.Try(tr.edited)
		isKnown := slices.ContainsFunc(strictOnPurpose, func(start string) bool { return strings.HasPrefix(tr.name, start) })
		switch {
		case err != nil && tr.refusal == "":
			t.Errorf("%s passes the gate, and the server says: %.300v", tr.name, err)
		case err == nil && tr.refusal != "" && !isKnown:
			t.Errorf("%s is right, and the gate says: %.300s", tr.name, tr.refusal)
		case err != nil:
			refused++
		}
	}
	t.Logf("%d edits, of which both refuse %d", len(trials), refused)
}

// largerEdits returns the trials of testdata/pairs.yaml, where each object is followed by what it becomes.
func largerEdits(t *testing.T, server *apiserver.Client) []*trial {
	var trials []*trial
	for pair := range slices.Chunk(sample(t, "pairs", "shop"), 2) {
		assert.NilError(t, apply(server, pair[0]))
		trials = append(trials, &trial{name: pair[0].Kind() + " " + pair[0].Name(), old: pair[0], edited: pair[1]})
	}
	return trials
}

// findFaults runs fleet as kpt does, since only a ResourceList has room for all results.
func findFaults(t *testing.T, trials []*trial, definition objects.Object) {
	var items []objects.Object
	add := func(file string, o objects.Object) {
		o.SetAnnotation("internal.config.kubernetes.io/path", file)
		items = append(items, o)
	}
	for file, text := range fleetFiles("app") {
		for _, o := range objects.Parse(t, text) {
			add(file, o)
		}
	}
	add("blueprints/app/crd.yaml", clone(definition))
	for i, tr := range trials {
		add(fmt.Sprintf("blueprints/app/%d.yaml", i), named(tr.edited, i))
	}
	input := objects.Object{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": items}
	r := product.Run(t, objects.YAML(t, input), "fleet")
	assert.Assert(t, r.Code == 1 && r.Stdout != "", r.Stderr)
	for _, result := range objects.Parse(t, r.Stdout)[0].List("results") {
		trialNamed(t, trials, result.Text("resourceRef", "name"), result.Text("message")).refusal = result.Text("message")
	}
}

// findImmutables gives the edits that are valid in themselves to diff, whose JSON has room for all.
func findImmutables(t *testing.T, trials []*trial, definition objects.Object) {
	old, edited := []objects.Object{definition}, []objects.Object{definition}
	for i, tr := range trials {
		if tr.refusal == "" {
			old, edited = append(old, named(tr.old, i)), append(edited, named(tr.edited, i))
		}
	}
	dir := t.TempDir()
	write(t, dir, fleetFiles("app"))
	write(t, dir, map[string]string{"blueprints/app/all.yaml": objects.YAML(t, old...)})
	product.Run(t, "", "fleet", dir).Must(t)
	write(t, dir, map[string]string{"blueprints/app/all.yaml": objects.YAML(t, edited...)})
	var report struct {
		Changes []struct{ Sort, Object, Field string }
	}
	assert.NilError(t, json.Unmarshal([]byte(product.Run(t, "", "diff", dir, "--format", "json").Must(t)), &report))
	for _, c := range report.Changes {
		if c.Sort == "immutable" {
			trialNamed(t, trials, c.Object, c.Object).refusal = c.Field + " is immutable"
		}
	}
}

func trialNamed(t *testing.T, trials []*trial, name, context string) *trial {
	var i int
	_, number, _ := strings.Cut(name, "trial-")
	_, err := fmt.Sscan(number, &i)
	assert.NilError(t, err, context)
	return trials[i]
}

// fleetFiles returns a fleet whose one cluster gets the blueprints, without their objects.
func fleetFiles(names ...string) map[string]string {
	const kptfile = "{apiVersion: kpt.dev/v1, kind: Kptfile, metadata: {name: %s, annotations: {config.kubernetes.io/local-config: 'true'}}}\n"
	files := map[string]string{
		"Kptfile": fmt.Sprintf(kptfile, "fleet"),
		"clusters.yaml": "{apiVersion: infra.nephio.org/v1alpha1, kind: WorkloadCluster, metadata: {name: edge01, labels: {tier: edge, region: west}}, " +
			"spec: {clusterName: edge01}}\n",
	}
	for _, name := range names {
		files["blueprints/"+name+"/Kptfile"] = fmt.Sprintf(kptfile, name)
		files["sets.yaml"] += fmt.Sprintf("---\n{apiVersion: config.porch.kpt.dev/v1alpha2, kind: PackageVariantSet, metadata: {name: %s}, spec: {"+
			"upstream: {repo: blueprints, package: %[1]s, workspaceName: main}, targets: [{repositorySelector: {matchLabels: {tier: edge}}}]}}\n", name)
	}
	return files
}

func write(t *testing.T, dir string, files map[string]string) {
	for name, text := range files {
		assert.NilError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		assert.NilError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
}

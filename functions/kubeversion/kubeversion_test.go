package kubeversion

import (
	goflag "flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"pgregory.net/rapid"
	"sigs.k8s.io/json"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// object returns a document whose fields are given in flow style.
func object(apiVersion, kind, fields string) string {
	if !strings.HasPrefix(fields, "metadata:") {
		fields = "metadata: {name: x}, " + fields
	}
	return fmt.Sprintf("--- {apiVersion: %s, kind: %s, %s}\n", apiVersion, kind, fields)
}

func deployment(podSpec string) string {
	return object("apps/v1", "Deployment", "spec: {template: {spec: {"+podSpec+"}}}")
}

func jsonOf(t krmtest.T, text string) (documents []string) {
	for _, o := range krmtest.Objects(t, text) {
		documents = append(documents, string(o.Root().JSON()))
	}
	return documents
}

// fit runs the function, and asserts what holds of every run: mode=check fails just when there is something to change or
// refuse, and changes nothing; and what has been fitted fits.
func fit(t krmtest.T, input string, target release, settings ...string) (string, krm.Results) {
	t.Helper()
	// Most cases give only the fields that they are about.
	settings = slices.Concat([]string{"validation=off"}, settings, []string{"target=" + target.String()})
	check := func(text string) krm.Results {
		list, err := krm.ReadStream([]byte(text))
		assert.NilError(t, err)
		results := Function().Run(list, krmtest.Args(append(settings, "mode=check")...))
		var after strings.Builder
		assert.NilError(t, list.WriteStream(&after, nil))
		assert.DeepEqual(t, jsonOf(t, after.String()), jsonOf(t, text))
		return results
	}
	output, results := krmtest.Filter(t, Function(), input, settings...)
	assert.Assert(t, !strings.Contains(results.String(), "internal error"), results)
	fits := !results.Failed() && slices.Equal(jsonOf(t, output), jsonOf(t, input))
	assert.Equal(t, check(input).Failed(), !fits, "mode=check disagrees with:\n%s%s", results, output)
	if !results.Failed() {
		again, second := krmtest.Filter(t, Function(), output, settings...)
		assert.Equal(t, again, output, "the second run said:\n%s", second)
	}
	return output, results
}

// A row is one case: what input becomes for a target. Without want, the input stays as it is or is refused.
type row struct {
	name        string
	target      release
	settings    string
	input, want string
	// warning and err are part of the one message of that severity that is looked for. Empty means that there is none.
	warning, err string
	// note is part of a message about an edit that changes no behaviour.
	note string
}

func runRows(t *testing.T, rows []row) {
	for _, r := range rows {
		t.Run(r.name, r.run)
	}
}

func (r row) run(t *testing.T) {
	output, results := fit(t, r.input, r.target, strings.Fields(r.settings)...)
	if r.err != "" {
		krmtest.Has(t, results, krm.Error, r.err)
		return
	}
	assert.Assert(t, !results.Failed(), results)
	if r.note != "" {
		krmtest.Has(t, results, krm.Info, r.note)
	}
	if r.warning != "" {
		krmtest.Has(t, results, krm.Warning, r.warning)
	} else if r.target <= newestAPIs {
		assert.Assert(t, !strings.Contains(results.String(), "warning:"), results)
	}
	if r.want == "" {
		r.want = r.input
	}
	got, want := krmtest.Objects(t, output), krmtest.Objects(t, r.want)
	assert.Equal(t, len(got), len(want), output)
	for i, o := range got {
		assert.Assert(t, o.Root().Equal(want[i].Root().Copy()), "\n got %s\nwant %s", o.Root().JSON(), want[i].Root().JSON())
		if goType := upstream()[o.Type()]; goType != nil {
			unknown, err := json.UnmarshalStrict(o.Root().JSON(), reflect.New(goType).Interface())
			assert.NilError(t, err)
			assert.Assert(t, len(unknown) == 0, unknown)
		}
	}
}

func TestAVersionIsReadAsClustersPrintIt(t *testing.T) {
	for text, want := range map[string]release{"1.25": 25, "v1.25.3": 25, "1.29.4-gke.100": 29, "v1.30.2+k3s1": 30, "1.28+": 28, "1.30": 30, "1.9": 9} {
		var got release
		assert.NilError(t, got.UnmarshalText([]byte(text)))
		assert.Equal(t, got, want)
	}
	for _, text := range []string{"", "1", "25", "2.1", "1.x", "1.25abc", "1.25.3.4", "1.-3", "latest", "1.99999999999999999999", "1.3"} {
		_, results := krmtest.Filter(t, Function(), deployment(""), "target="+text)
		krmtest.Has(t, results, krm.Error, "the setting target", fmt.Sprintf("%q", text))
	}
	_, results := krmtest.Filter(t, Function(), deployment(""))
	krmtest.Has(t, results, krm.Error, "has no target")
	_, results = fit(t, deployment(""), 39)
	krmtest.Has(t, results, krm.Warning, "1.39 is newer than these tables")
}

func site(name, annotations string) krmtest.Files {
	return krmtest.Files{
		"Kptfile":      "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: " + name + "\n",
		"cluster.yaml": object("infra.nephio.org/v1alpha1", "WorkloadCluster", "metadata: {name: c, annotations: {"+annotations+"}}"),
		"job.yaml": object("batch/v1beta1", "CronJob", "spec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: "+
			"{restartPolicy: Never, containers: [{name: c, image: i}]}}}}}"),
	}
}

func TestEachSiteHasItsOwnTarget(t *testing.T) {
	const key = "kube-version.specialize.krm/target: "
	files := krmtest.Files{}.With("new", site("new", key+"1.30")).With("old", site("old", key+"v1.20.4"))
	out := files.Must(t, Function())
	assert.Equal(t, out.Object(t, "new/job.yaml").Type().APIVersion, "batch/v1")
	assert.Equal(t, out["old/job.yaml"], files["old/job.yaml"])

	_, results := files.With("unknown", site("unknown", "")).Run(t, Function())
	krmtest.Has(t, results, krm.Error, "package unknown", "has no target")
}

func TestAPipelineWaitsForItsSite(t *testing.T) {
	render := func(files krmtest.Files, settings ...string) (krmtest.Files, []string) {
		list, in := files.List(t), krmtest.Args(settings...)
		in.Host.Pipeline = true
		results := Function().Run(list, in)
		assert.Assert(t, !results.Failed(), results)
		return krmtest.FilesOf(t, list), list.Packages()[0].NotReady()
	}
	waiting, causes := render(site("a", ""))
	assert.DeepEqual(t, causes, []string{noTarget})
	_, causes = render(waiting, "target=1.30")
	assert.Equal(t, len(causes), 0)
}

func TestOneRunReportsEveryErrorInOneOrder(t *testing.T) {
	a, b := object("policy/v1beta1", "PodSecurityPolicy", ""), deployment("hostUsers: false, containers: {}")
	_, results := fit(t, a+b, 29)
	_, reversed := fit(t, b+a, 29)
	assert.Equal(t, len(results), 3, results)
	assert.DeepEqual(t, results, reversed)
}

func TestCorpusAtEveryTarget(t *testing.T) {
	names, err := filepath.Glob(krmtest.Corpus(t, "kube-version", "*", "*.yaml"))
	assert.NilError(t, err)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return filepath.Base(name) == "versions.yaml" }) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			data, err := os.ReadFile(name)
			assert.NilError(t, err)
			for _, target := range []release{15, 21, 22, 25, 29, 34} {
				output, results := fit(t, string(data), target, "sideEffects=None", "validation=strict")
				refused := target >= 25 && (strings.Contains(name, "podsecuritypolicy") || strings.Contains(name, "autoscaler"))
				assert.Assert(t, results.Failed() == refused || target < 21, "%s: %s", target, results)
				for line := range strings.Lines(string(data)) {
					if strings.HasPrefix(strings.TrimSpace(line), "#") && !results.Failed() {
						assert.Assert(t, strings.Contains(output, strings.TrimSpace(line)), "%s lost %s", target, line)
					}
				}
			}
		})
	}
}

// Any field of the golden cases may be missing or of the wrong type.
func TestDamagedInputCausesNoPanic(t *testing.T) {
	if goflag.Lookup("rapid.seed").Value.String() == "0" {
		assert.NilError(t, goflag.Set("rapid.seed", "1"))
	}
	var objects []*krm.Object
	for _, name := range []string{"up", "down"} {
		objects = append(objects, krmtest.Load(t, filepath.Join(krmtest.Root(), "testdata", "kube-version", name)).List(t).Items()...)
	}
	rapid.Check(t, func(t *rapid.T) {
		o := rapid.SampledFrom(objects).Draw(t, "object").Clone()
		var fields []krm.Field
		var collect func(krm.Field)
		collect = func(field krm.Field) {
			fields = append(fields, field)
			if field.IsList() {
				for _, item := range field.Items() {
					collect(item)
				}
			} else if field.IsMap() {
				for _, value := range field.Entries() {
					collect(value)
				}
			}
		}
		for _, key := range keysExcept(o.Root(), "apiVersion", "kind", "metadata") {
			collect(o.Get(key))
		}
		damage := []krm.Value{{}, krm.Map(), krm.Seq(), krm.Seq(krm.Int(1)), krm.Str("x"), krm.Int(0)}
		fields[rapid.IntRange(0, len(fields)-1).Draw(t, "field")].Set(damage[rapid.IntRange(0, len(damage)-1).Draw(t, "damage")])
		text, err := o.YAML()
		assert.NilError(t, err)
		fit(t, string(text), release(rapid.IntRange(9, 40).Draw(t, "target")), "sideEffects=None", "validation=strict")
	})
}

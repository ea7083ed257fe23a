package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/driver"
)

// folder is a disk that holds one chart, under c/.
type folder struct {
	driver.Folder
	files map[string]string
}

func (f folder) Sources(dir string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.files)), func(name string) bool { return !strings.HasPrefix(name, dir) })
}

func (f folder) ReadSource(_, file string) ([]byte, error) { return []byte(f.files[file]), nil }

const description = "{apiVersion: v2, name: c, version: 1.0.0}"

// settings returns a template for a ConfigMap with the given data.
func settings(data string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  " + data + "\n"
}

// render returns the objects of a chart as JSON, one to a line.
func render(t *testing.T, files map[string]string, values string) (string, error) {
	t.Helper()
	disk := folder{files: map[string]string{"c/Chart.yaml": description}}
	for name, text := range files {
		disk.files["c/"+name] = text
	}
	d := driver.Driver{Memory: &driver.Memory{}, Watch: func(_ uint64, cancel func(string)) func() {
		timer := time.AfterFunc(time.Second, func() { cancel("it took too long") })
		return func() { timer.Stop() }
	}}
	chart, err := Load(d.Memory, source.Package{Disk: disk, Dir: "c"}, ".")
	if err != nil {
		return "", err
	}
	given, err := ReadValues([]byte(values))
	assert.NilError(t, err)
	manifest, err := chart.Render(d, Release{Name: "r", Namespace: "web", Values: given, WithCRDs: true})
	if err != nil {
		return "", err
	}
	objects, err := manifest.Place("web", nil)
	var lines []string
	for _, o := range objects {
		lines = append(lines, string(o.Root().JSON()))
	}
	return strings.Join(lines, "\n"), err
}

func archiveOf(t *testing.T, files map[string]string) string {
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	entries := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		assert.NilError(t, entries.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name])), Mode: 0o644}))
		_, err := entries.Write([]byte(files[name]))
		assert.NilError(t, err)
	}
	assert.NilError(t, entries.Close())
	assert.NilError(t, zipped.Close())
	return data.String()
}

func TestATemplateGivesWhatHelmWouldInstall(t *testing.T) {
	for template, want := range map[string]string{
		settings(`a: "{{ range until 2 }} x{{- end }}|{{ range until 2 -}} y {{ end }}|{{ range until 2 }} {{- "z" }}{{ end }}"`): `" x x|y y |zz"`,
		`{{ define "n" }}  {{- "x" }}{{ end }}` + settings(`a: "{{ include "n" . }}"`):                                            `"a":"x"`,
		settings(`a: "{{ keys (dict "b" 1 "c" 1 "a" 1 "d" 1) | join "" }}"`):                                                      `"abcd"`,
		`{{ $unused := randAlpha 5 }}` + settings(`a: "{{ default (randAlpha 5) "given" }}"`):                                     `"given"`,
		settings(`a: "{{ toDate "2006-01-02" "2020-03-04" | date "Jan 2 15:04" }}"`):                                              `"Mar 4 00:00"`,
		settings("a: first\n  a: last"):                                                                           `"data":{"a":"last"}`,
		settings(`a: "{{ .Capabilities.APIVersions.Has "apps/v1/Deployment" }}"`):                                 `"true"`,
		"apiVersion: batch/v1\nkind: Job\nmetadata: {generateName: j-, annotations: {helm.sh/hook: pre-install}}": `"name":"j"`,
	} {
		got, err := render(t, map[string]string{"templates/a.yaml": template}, "")
		assert.NilError(t, err, template)
		assert.Check(t, strings.Contains(got, want) && strings.Contains(got, `"namespace":"web"`), "%s gives %s", template, got)
	}
}

func TestWhatKustomizeWouldReadOtherwiseIsWrittenAsHelmReadsIt(t *testing.T) {
	for text, want := range map[string]string{"a: yes": "a: true", "a: 2020-01-02": `a: "2020-01-02"`, "9000: web": `"9000": web`, "a: b # kept": "a: b # kept"} {
		objects, err := newDocument("a.yaml", settings(text)).objects()
		assert.NilError(t, err)
		written, err := objects[0].YAML()
		assert.NilError(t, err)
		assert.Check(t, strings.Contains(string(written), want), "%s gives %s", text, written)
	}
}

func TestTestsAndHooksForRemovalAreLeftOut(t *testing.T) {
	for hook, kept := range map[string]bool{"test": false, "pre-delete": false, "crd-install": false, "post-delete, post-install": true} {
		template := "{apiVersion: v1, kind: Pod, metadata: {name: '{{ if eq `" + hook + "` `test` }}{{ randAlpha 3 }}{{ end }}p', annotations: {helm.sh/hook: '" + hook + "'}}}"
		got, err := render(t, map[string]string{"templates/a.yaml": template}, "")
		assert.NilError(t, err)
		assert.Check(t, (got != "") == kept, hook)
	}
}

func TestAChartThatCannotBeDeployedSafelyIsRefused(t *testing.T) {
	for template, want := range map[string]string{
		settings(`a: "{{ now | date "2006" }}"`):                             "calls now, and two runs with the same input differ in data.a of ConfigMap c",
		settings(`a: "{{ randInt 0 2 }}"`):                                   "calls randInt",
		settings(`a: "{{ required "give a" .Values.a }}"`):                   "fails at c/templates/a.yaml:5: give a",
		settings(`a: "{{ .Values.a.b }}"`):                                   "fails at c/templates/a.yaml:5: executing",
		settings(`a: "{{ end }}"`):                                           "fails at c/templates/a.yaml:5: unexpected",
		settings(`a: [`):                                                     "c/templates/a.yaml gives a document that is not YAML",
		"metadata: {name: a}":                                                "without an apiVersion or a kind",
		`{{ $a := "x" }}{{ range until 99 }}{{ $a = print $a $a }}{{ end }}`: "a text would be larger than the limit",
		`{{ repeat 9999999999 "x" }}`:                                        "a text would be larger than the limit",
		`{{ until 9999999999 }}`:                                             "a list would have more than the limit",
		`{{ range 9999999999999 }}{{ end }}`:                                 "was ended, since it took too long",
		`{{ define "n" }}{{ include "n" . }}{{ end }}{{ include "n" . }}`:    "nested reference",
		settings("a: x") + "---\n" + settings("a: y"):                        "both give ConfigMap web/c, and the two differ",
	} {
		_, err := render(t, map[string]string{"templates/a.yaml": template}, "")
		assert.ErrorContains(t, err, want, template)
	}
}

func TestAMistypedKeyIsRefusedOnlyIfItChangesNothing(t *testing.T) {
	files := map[string]string{
		"values.yaml":      "replicaCount: 1\nn4network: {}\nports: []\n# port: 80\nlabels: {tier: a}\nimage: {tag: a}",
		"templates/a.yaml": settings(`a: {{ toJson .Values.labels | quote }}`),
	}
	for values, want := range map[string]string{
		"replicacount: 2": "replicacount is unknown to the chart c, and changes nothing; write replicaCount", "replica_count: 2": "write replicaCount",
		"image: {tga: b}": "image.tga is unknown", "imgae: {tag: b}": "write image", "tag: b": "write image.tag",
		"labels: {tiers: b}": "", "n3network: {}": "", "port: 8": "", "somethingElse: 1": "",
	} {
		if _, err := render(t, files, values); want == "" {
			assert.NilError(t, err, values)
		} else {
			assert.ErrorContains(t, err, want, values)
		}
	}
}

func TestASchemaIsCheckedWithoutFetchingAndWithoutShowingValues(t *testing.T) {
	files := map[string]string{"values.schema.json": `{"properties": {"password": {"pattern": "^x"},
		"pod": {"$ref": "https://schemas.invalid/pod.json#/definitions/spec"}, "other": {"$ref": "https://schemas.invalid/other.json"}}}`}
	_, err := render(t, files, "{pod: {a: b}, other: 1}")
	assert.NilError(t, err)
	_, err = render(t, files, "password: hunter2")
	assert.Error(t, err, "the chart value password does not fit the values.schema.json of the chart c: it must match ^x; correct it")
}

func TestSubchartsComeFromArchivesThatAreWhole(t *testing.T) {
	sub := map[string]string{"sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}", "sub/templates/a.yaml": settings("a: {{ .Values.a }}")}
	parent := func(archive string) map[string]string {
		return map[string]string{
			"Chart.yaml":           "{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: sub, version: 1.0.0, alias: other}]}",
			"charts/sub-1.0.0.tgz": archive, "templates/ignored.yaml": "{{ fail }}", ".helmignore": "ignored.yaml",
		}
	}
	whole := archiveOf(t, sub)
	got, err := render(t, parent(whole), "other: {a: given}")
	assert.NilError(t, err)
	assert.Assert(t, strings.Contains(got, `"a":"given"`), got)

	_, err = render(t, parent(whole[:len(whole)-4]), "")
	assert.ErrorContains(t, err, "sub-1.0.0.tgz: it is damaged")
	_, err = render(t, parent(archiveOf(t, map[string]string{"../sub/Chart.yaml": ""})), "")
	assert.ErrorContains(t, err, "which leads out of it")
	assert.ErrorIs(t, checkArchive([]byte(whole), 100), errTooLarge)

	missing := parent("")
	delete(missing, "charts/sub-1.0.0.tgz")
	_, err = render(t, missing, "")
	assert.ErrorContains(t, err, "run `helm dependency build c`")
}

func TestValuesMergeFillsWhatTheFilesLeaveEmpty(t *testing.T) {
	merged, err := fillEmpty([]Values{{"on": false, "text": "file", "none": ""}}, Values{"on": true, "text": "inline", "none": "inline", "new": 1}, nil)
	assert.NilError(t, err)
	assert.DeepEqual(t, merged, Values{"on": true, "text": "file", "none": "inline", "new": 1})
}

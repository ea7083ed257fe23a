package patch

import (
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const pod = `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: app
    ports: [{containerPort: 80}, {containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}]
    volumeMounts: [{name: logs, mountPath: /logs}]
`

const thing = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: web}\nspec: {enabled: true, mode: auto}\n"

func patching(object, text string) krmtest.Files {
	return withPatches(start().With("", krmtest.Files{"web.yaml": object}), "{target: {name: web}, patch: '"+text+"'}")
}

func inApp(fields string) string { return "spec: {containers: [{name: app, " + fields + "}]}" }

func patchedField(t *testing.T, object, text string, keys ...string) krm.Field {
	t.Helper()
	return patching(object, text).Must(t, Function()).Object(t, "web.yaml").Get(keys...)
}

func TestAnItemWithoutItsMergeKeyIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"spec: {containers: [{image: a}]}":                    "spec.containers[0] has no name",
		inApp("volumeMounts: [{name: logs, $patch: delete}]"): "spec.containers[0].volumeMounts[0] has no mountPath",
		inApp("env: [{value: A}]"):                            "spec.containers[0].env[0] has no name",
		"spec: {containers: {name: app}}":                     "spec.containers is a map, and the object has a list there",
	} {
		_, results := patching(pod, text).Run(t, Function())
		krmtest.Has(t, results, krm.Error, want)
	}
}

func TestAListThatIsReplacedNeedsNoMergeKeys(t *testing.T) {
	app := patchedField(t, pod, inApp("volumeMounts: [{$patch: replace}, {name: b, mountPath: /b}]"), "spec", "containers").Items()[0]
	assert.Equal(t, string(app.Get("volumeMounts").JSON()), `[{"name":"b","mountPath":"/b"}]`)
	assert.Equal(t, string(patchedField(t, pod, "spec: {tolerations: [{operator: Exists}]}", "spec", "tolerations").JSON()), `[{"operator":"Exists"}]`)
}

func TestAPortWithoutAProtocolIsTCP(t *testing.T) {
	for port, want := range map[string]int{
		"containerPort: 80": 0, "containerPort: 80, protocol: TCP": 0, "containerPort: 53": 1, "containerPort: 53, protocol: UDP": 2,
	} {
		before := krmtest.Objects(t, pod)[0].Get("spec", "containers").Items()[0].Get("ports").Items()[want]
		ports := patchedField(t, pod, inApp("ports: [{hostPort: 8000, "+port+"}]"), "spec", "containers").Items()[0].Get("ports").Items()
		assert.Equal(t, len(ports), 3, port)
		patched := 0
		for _, p := range ports {
			if p.Get("hostPort").Int() == 8000 {
				patched++
				assert.Equal(t, p.Get("containerPort").Int(), before.Get("containerPort").Int(), port)
				assert.Equal(t, p.Get("protocol").Text() == "UDP", before.Get("protocol").Text() == "UDP", port)
			}
		}
		assert.Equal(t, patched, 1, port)
	}
}

func TestNoPortIsLostForSharingItsNumber(t *testing.T) {
	service := func(ports string) string {
		return "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports: [" + ports + "]\n"
	}
	for _, c := range []struct {
		ports, patch string
		want         []string
	}{
		{"{port: 53, protocol: UDP}, {port: 53}", "type: NodePort", []string{"53/TCP:", "53/UDP:"}},
		{"{port: 80}", "ports: [{port: 80, protocol: UDP}]", []string{"80/TCP:", "80/UDP:"}},
		{"{port: 80}", "ports: [{port: 53}, {port: 53, protocol: UDP}]", []string{"53/TCP:", "53/UDP:", "80/:"}},
		{"{port: 80}, {port: 53, protocol: UDP}", "ports: [{port: 80, $patch: delete}]", []string{"53/UDP:"}},
		{"{port: 2152, protocol: UDP}", "ports: [{port: 2152, protocol: UDP, nodePort: 32152}]", []string{"2152/UDP:32152"}},
	} {
		var got []string
		for _, p := range patchedField(t, service(c.ports), "spec: {"+c.patch+"}", "spec", "ports").Items() {
			got = append(got, p.Get("port").Text()+"/"+p.Get("protocol").Text()+":"+p.Get("nodePort").Text())
		}
		slices.Sort(got)
		assert.DeepEqual(t, got, c.want)
	}
	_, results := patching(service("{port: 2152, protocol: UDP}"), "spec: {ports: [{port: 2152, nodePort: 32152}]}").Run(t, Function())
	krmtest.Has(t, results, krm.Error, "spec.ports[0] has no protocol")
}

func TestABareYesIsTrueOnlyInAFieldThatIsABoolean(t *testing.T) {
	assert.Equal(t, string(patchedField(t, pod, "spec: {hostNetwork: yes}", "spec", "hostNetwork").JSON()), "true")
	assert.Equal(t, string(patchedField(t, thing, "spec: {enabled: no, mode: off, new: y}", "spec").JSON()), `{"enabled":false,"mode":"off","new":"y"}`)
	for _, object := range []string{pod, thing} {
		assert.Equal(t, string(patchedField(t, object, "metadata: {labels: {country: NO}}", "metadata", "labels").JSON()), `{"country":"NO"}`)
	}
}

func TestAnOperationCanAddTheFirstAnnotation(t *testing.T) {
	annotations := patchedField(t, pod, "[{op: add, path: /metadata/annotations/a.b~1c, value: x}]", "metadata", "annotations")
	assert.Equal(t, string(annotations.JSON()), `{"a.b/c":"x"}`)
}

func TestANumberBecomesTextWhereKubernetesTakesOnlyText(t *testing.T) {
	for text, want := range map[string]string{
		inApp("env: [{name: PORT, value: 80}]"):                    `"value":"80"`,
		inApp("args: [--version, 1.10]"):                           `"args":["--version","1.10"]`,
		inApp("workingDir: 2024"):                                  `"workingDir":"2024"`,
		inApp("ports: [{containerPort: 81}]"):                      `"containerPort":81`,
		"[{op: add, path: /metadata/labels, value: {ring: true}}]": `"ring":"true"`,
	} {
		files, results := patching(pod, text).Run(t, Function())
		assert.Equal(t, results.String(), "")
		assert.Check(t, is.Contains(string(files.List(t).Of(krm.Type{APIVersion: "v1", Kind: "Pod"})[0].Root().JSON()), want))
	}
}

func TestAMergeKeepsTheOrderOfTheItemsThatItChanges(t *testing.T) {
	const steps = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {initContainers: [{name: a}, {name: b}, {name: c}]}}"
	for items, want := range map[string]string{
		"{name: b, image: x}":                  "a b c",
		"{name: c, image: x}, {name: d}":       "a b c d",
		"{name: d}":                            "d a b c",
		"{name: d}, {name: b, image: x}":       "a d b c",
		"{name: c}, {name: a}":                 "c b a",
		"{name: a, $patch: delete}, {name: c}": "b c",
	} {
		files := patching(steps, "spec: {initContainers: ["+items+"]}").Must(t, Function())
		var names []string
		for _, item := range files.List(t).Of(krm.Type{APIVersion: "v1", Kind: "Pod"})[0].Get("spec", "initContainers").Items() {
			names = append(names, item.Get("name").Text())
		}
		assert.Check(t, is.Equal(strings.Join(names, " "), want), items)
	}
}

func TestTheRecordOfARemovedFieldIsTheSameAfterASecondRender(t *testing.T) {
	once := patching(thing+"status: {a: 1, b: 2}\n", "status: {a: null, b: 3}").Must(t, Function())
	assert.Equal(t, once.Must(t, Function())["patch-record.yaml"], once["patch-record.yaml"])
}

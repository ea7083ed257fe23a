package e2e

import (
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/e2e/internal/kpt"
	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

const planRootKey = "specialize.krm/plan-root"

// Under kpt a function must do what it does in directory mode, and a refusal must change nothing and be heard.
func TestEveryFunctionUnderKpt(t *testing.T) {
	t.Parallel()
	eachFunction(t, func(t *testing.T, function string, cases []goldenCase) {
		worked := false
		for _, c := range cases {
			c.fitForKpt(t)
			agrees := func(t *testing.T, dir string, args ...string) {
				before := objects.Read(t, dir)
				want, direct := c.direct(t, dir)
				assertSameOutcome(t, kpt.Run(t, "", append(args, dir, "--truncate-output=false")...), direct)
				objects.AssertSame(t, objects.Read(t, dir), want)
				worked = worked || !reflect.DeepEqual(before, want) || c.foundCollision(direct)
			}
			t.Run(c.name+"/fn eval", func(t *testing.T) {
				agrees(t, copyOf(t, c.dir), "fn", "eval", "--exec", "specialize "+function, "--fn-config", c.configFile(t))
			})
			// The pipelines that adopt, render and the like work on are their input, and not for kpt to run.
			if !slices.ContainsFunc(objects.Read(t, c.dir).OfKind("Kptfile"), func(o objects.Object) bool { return o["pipeline"] != nil }) {
				t.Run(c.name+"/fn render", func(t *testing.T) { agrees(t, c.asStep(t), "fn", "render", "--allow-exec") })
			}
		}
		assert.Check(t, worked, "%s did nothing in any of its cases", function)
	})
}

// foundCollision is how audit, which never changes anything, shows that it worked.
func (c goldenCase) foundCollision(r product.Result) bool {
	return c.function == "audit" && r.Code == 1 && strings.Contains(r.Stderr, "the address is a duplicate")
}

// fitForKpt makes the edits that the guide to kpt asks of its reader.
func (c goldenCase) fitForKpt(t *testing.T) {
	after, _ := c.direct(t, c.dir)
	for file, list := range objects.Read(t, c.dir) {
		switch {
		case file == "Kptfile" && after[file][0].Annotation(planRootKey) != "":
			list[0].SetAnnotation(planRootKey, "true") // directory mode sets the mark unasked
		case len(list) == 1 && list[0].Kind() == "List":
			list[0]["metadata"] = map[string]any{"name": "dump"}
		default:
			continue
		}
		writeFile(t, c.dir, file, objects.YAML(t, list...))
	}
}

// asStep returns a copy of the case whose pipeline is the function.
func (c goldenCase) asStep(t *testing.T) string {
	dir := copyOf(t, c.dir)
	kptfile := objects.Object{"apiVersion": "kpt.dev/v1", "kind": "Kptfile", "metadata": map[string]any{"name": "case"}}
	if own := objects.Read(t, dir)["Kptfile"]; own != nil {
		kptfile = own[0]
	}
	step := objects.Object{"exec": "specialize " + c.function}
	if c.config.Kind() != "ConfigMap" {
		step["configPath"] = "config.yaml"
		writeFile(t, dir, "config.yaml", objects.YAML(t, c.config))
	} else if data := c.config.Map("data"); len(data) > 0 {
		step["configMap"] = data
	}
	kptfile["pipeline"] = objects.Object{"mutators": []any{step}}
	writeFile(t, dir, "Kptfile", objects.YAML(t, kptfile))
	return dir
}

// needsKptfile holds the functions that work only on packages. Any other must do its job under kustomize.
var needsKptfile = []string{"adopt", "all", "dependency", "dnn", "expand", "fleet", "interface", "ipam", "nad", "nfdeploy", "render", "vlan"}

// kustomize hands over no Kptfile and no paths, so a function must do there what it does to plain YAML in a pipe. Those
// that need a Kptfile are tried too, and must do as little, or refuse, as they do in a pipe.
func TestEveryFunctionUnderKustomize(t *testing.T) {
	t.Parallel()
	eachFunction(t, func(t *testing.T, function string, cases []goldenCase) {
		if function == "upsert-resource" {
			t.Skip("skipped: kustomize marks a function's config as local, and so drops the object that this function adds")
		}
		worked := false
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				dir, input := t.TempDir(), c.plainYAML(t)
				piped := product.Run(t, input, function, "--fn-config", c.configFile(t))

				exec := objects.Object{"exec": objects.Object{"path": product.Binary(t), "args": []string{function}}}
				c.config.SetAnnotation("config.kubernetes.io/function", objects.YAML(t, exec))
				writeFile(t, dir, "config.yaml", objects.YAML(t, c.config))
				writeFile(t, dir, "objects.yaml", input)
				writeFile(t, dir, "kustomization.yaml", "resources: [objects.yaml]\ntransformers: [config.yaml]\n")
				built := product.Exec(t, "", product.Tool(t, "kustomize-*/bin/kustomize"), "build", "--enable-alpha-plugins", "--enable-exec", dir)

				assertSameOutcome(t, built, piped)
				deployable := func(text string) map[string]objects.Object {
					return objects.ByID(t, objects.Where(objects.Parse(t, text), objects.Object.Deployable))
				}
				objects.AssertSame(t, deployable(built.Stdout), deployable(piped.Stdout))
				worked = worked || built.Code == 0 && !reflect.DeepEqual(deployable(built.Stdout), deployable(input)) || c.foundCollision(built)
			})
		}
		// plainYAML has no comments, and so no setters.
		assert.Equal(t, worked, !slices.Contains(needsKptfile, function) && function != "apply-setters", "whether %s works under kustomize", function)
	})
}

// plainYAML returns the objects of the case's top package, and one whose strings a careless writer would change.
func (c goldenCase) plainYAML(t *testing.T) string {
	tree := objects.Read(t, c.dir)
	var list []objects.Object
	for _, file := range slices.Sorted(maps.Keys(tree)) {
		switch folder, name := path.Split(file); {
		case folder == "observed/": // with no path, each object of a dump must name its cluster
			for _, o := range tree[file][0].List("items") {
				o.SetAnnotation("nephio.org/cluster-name", strings.TrimSuffix(name, ".yaml"))
				list = append(list, o)
			}
		case name != "Kptfile" && (folder == "" || c.function == "audit"): // it compares packages
			list = append(list, tree[file]...)
		}
	}
	return objects.YAML(t, list...) + "---\n" + `{apiVersion: v1, kind: ConfigMap, metadata: {name: bystander}, data: {"on": "off", id: "0071335"}}`
}

// wayOut matches the end of an error, which is the same under every host. Its start names a file, if there is one.
var wayOut = regexp.MustCompile(`(?m)^error: .*?([^:;"]*)$`)

// assertSameOutcome checks that a host fails just when the function alone does, and then shows each of its errors.
func assertSameOutcome(t *testing.T, hosted, alone product.Result) {
	t.Helper()
	assert.Equal(t, hosted.Code, alone.Code, "under the host:\n%s\nalone:\n%s", hosted.Stderr, alone.Stderr)
	errs := wayOut.FindAllStringSubmatch(alone.Stderr, -1)
	assert.Equal(t, len(errs) > 0, alone.Code != 0, alone.Stderr)
	for _, match := range errs {
		assert.Check(t, cmp.Contains(hosted.Stderr, match[1]))
	}
}

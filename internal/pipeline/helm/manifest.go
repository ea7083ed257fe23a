package helm

import (
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"github.com/specialize/specialize/internal/kinds/kubeapi"
	"github.com/specialize/specialize/lib/driver"
	"github.com/specialize/specialize/lib/krm"
)

const definitionKind = "CustomResourceDefinition"

// Manifest is what a chart has rendered. Many goroutines may use it.
type Manifest struct {
	documents []*document
	withTests bool
}

// document is one YAML document of a chart. The sites that get the same text share it.
type document struct {
	file, text string

	uses atomic.Int64
	// shared is parsed only for a second use, since a tree takes far more memory than its text.
	shared      func() ([]*krm.Object, error)
	definitions func() []kubeapi.Definition
}

// manifestOf cuts the rendered templates into documents, behind those of the folders crds/.
func (c *Chart) manifestOf(memory *driver.Memory, enabled *chart.Chart, files map[string]string, r Release) (*Manifest, error) {
	size := 0
	for _, text := range files {
		size += len(text)
	}
	if size > maxOutput {
		return nil, fmt.Errorf("the chart %s gives more than the limit of %d MiB; look for an endless loop", c.Path, maxOutput>>20)
	}
	m := &Manifest{withTests: r.WithTests}
	if r.WithCRDs {
		for _, crd := range enabled.CRDObjects() {
			m.add(memory, c.fileOf(crd.Filename), string(crd.File.Data))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, "NOTES.txt") {
			m.add(memory, c.fileOf(name), files[name])
		}
	}
	return m, nil
}

func (m *Manifest) add(memory *driver.Memory, file, text string) {
	type key struct{ file, text string }
	m.documents = append(m.documents, driver.Remember(memory, key{file, text}, func() []*document {
		pieces := releaseutil.SplitManifests(text)
		names := slices.Collect(maps.Keys(pieces))
		sort.Sort(releaseutil.BySplitManifestsOrder(names))
		var documents []*document
		for _, name := range names {
			documents = append(documents, newDocument(file, pieces[name]))
		}
		return documents
	})...)
}

func newDocument(file, text string) *document {
	d := &document{file: file, text: text}
	d.shared = sync.OnceValues(func() (objects []*krm.Object, err error) {
		objects, err = d.parse()
		for i := 0; i < len(objects) && err == nil; i++ {
			objects[i], err = krm.NewTemplate(objects[i])
		}
		return objects, err
	})
	d.definitions = sync.OnceValue(func() []kubeapi.Definition {
		if !strings.Contains(text, definitionKind) {
			return nil
		}
		objects, _ := d.shared() // Objects reports a fault
		return kubeapi.Definitions(objects)
	})
	return d
}

// objects returns the document's objects, which the caller may change.
func (d *document) objects() ([]*krm.Object, error) {
	if d.uses.Add(1) == 1 && !strings.Contains(d.text, definitionKind) {
		return d.parse()
	}
	shared, err := d.shared()
	if err != nil {
		return nil, err
	}
	objects := make([]*krm.Object, len(shared))
	for i, o := range shared {
		objects[i] = o.Clone()
	}
	return objects, nil
}

// parse keeps the document's text if every reader takes it to mean the same. Any other, such as one with a key that is
// given twice, is written again as Helm would send it.
func (d *document) parse() ([]*krm.Object, error) {
	text := []byte(strings.TrimSuffix(d.text, "\n") + "\n")
	objects, err := krm.Parse(d.file, text)
	if err == nil && len(objects) > 0 && !slices.ContainsFunc(objects, func(o *krm.Object) bool { return isAmbiguous(o.RNode().YNode()) }) {
		return objects, nil
	}
	var content map[string]any
	if err := yaml.Unmarshal(text, &content); err != nil {
		return nil, fmt.Errorf("%s gives a document that is not YAML (%w); correct the chart's values or the template", d.file, err)
	}
	if len(content) == 0 {
		return nil, nil
	}
	if content["apiVersion"] == nil || content["kind"] == nil {
		return nil, fmt.Errorf("%s gives a document without an apiVersion or a kind; correct the chart's values or the template", d.file)
	}
	text, err = yaml.YAMLToJSON(text)
	if err == nil {
		text, err = yaml.JSONToYAML(text)
	}
	if err != nil {
		return nil, err
	}
	return krm.Parse(d.file, text)
}

// oldBooleans holds what YAML 1.1, and so Helm, reads as true or false, while kustomize reads it as text.
var oldBooleans = []string{"y", "n", "yes", "no", "on", "off"}

// isAmbiguous reports whether kustomize would read a tree otherwise than Helm: for such a boolean, a date, or a key that is no text.
func isAmbiguous(node *kyaml.Node) bool {
	if node.Kind == kyaml.ScalarNode && node.Style == 0 {
		return node.Tag == "!!timestamp" || len(node.Value) <= len("yes") && slices.Contains(oldBooleans, strings.ToLower(node.Value))
	}
	for i, child := range node.Content {
		isKey := node.Kind == kyaml.MappingNode && i%2 == 0
		if isKey && child.ShortTag() != kyaml.NodeTagString || isAmbiguous(child) {
			return true
		}
	}
	return false
}

// Definitions returns the kinds that the manifest's CustomResourceDefinitions add.
func (m *Manifest) Definitions() []kubeapi.Definition {
	var definitions []kubeapi.Definition
	for _, d := range m.documents {
		definitions = append(definitions, d.definitions()...)
	}
	return definitions
}

// Objects returns the objects that an install or an upgrade makes. Each has its template as its Path.
func (m *Manifest) Objects() ([]*krm.Object, error) {
	var all []*krm.Object
	for _, d := range m.documents {
		objects, err := d.objects()
		if err != nil {
			return nil, err
		}
		for _, o := range objects {
			if !isInstalled(o, m.withTests) {
				continue
			}
			if err := giveName(o); err != nil {
				return nil, err
			}
			all = append(all, o)
		}
	}
	return all, nil
}

// giveName names a hook that leaves its name to the API server, since a GitOps tool applies only objects with names.
func giveName(o *krm.Object) error {
	if o.Name() != "" {
		return nil
	}
	prefix := strings.TrimRight(o.Get("metadata", "generateName").Text(), "-.")
	if prefix == "" {
		return fmt.Errorf("%s gives a %s without a name; correct the chart's values or the template", o.Path, o.Type().Kind)
	}
	o.Get("metadata").Rename("generateName", "name")
	o.Get("metadata", "name").Set(krm.Str(prefix))
	return nil
}

const hookKey = "helm.sh/hook"

// isInstalled leaves out tests, the hooks for deleting and rolling back, which would run at once, and hooks that Helm does not know.
func isInstalled(o *krm.Object, withTests bool) bool {
	hooks := o.Annotation(hookKey)
	installed := hooks == ""
	for hook := range strings.SplitSeq(hooks, ",") {
		switch strings.ToLower(strings.TrimSpace(hook)) {
		case "pre-install", "post-install", "pre-upgrade", "post-upgrade":
			installed = true
		case "test", "test-success":
			return withTests
		case "", "pre-delete", "post-delete", "pre-rollback", "post-rollback":
		default:
			return false
		}
	}
	return installed
}

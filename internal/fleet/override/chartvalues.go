package override

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/krm"
)

// ChartLayer is the chart values of one file, or of one helmValues. Many goroutines may use it.
type ChartLayer struct {
	// From is the App or the Override that has the values, or names their file.
	From *Override
	// File is empty for inline values.
	File string

	// tree is a map as Helm reads it. Where there are references it has a *reference.Text, an openMap or an openList.
	tree any
	text string
}

// openMap and openList hold references. Any other part of a layer is shared by all its sites as it is.
type (
	openMap  map[string]any
	openList []any
)

// Source says where the values were written.
func (l *ChartLayer) Source() string {
	if l.File != "" {
		return l.File
	}
	return l.From.From.String()
}

// HasChartValues reports whether the Override gives a chart anything.
func (o *Override) HasChartValues() bool { return o.chartValues != nil || len(o.valuesFiles) > 0 }

func (o *Override) readChartValues(spec krm.Field) {
	o.valuesFiles = spec.Get("helmValuesFiles").Items()
	for _, field := range o.valuesFiles {
		if !layout.Holds(layout.Values, path.Clean(field.Text())) {
			field.Failf("is %q, and files of chart values lie under %s/; move the file there, and write its path from the top of the fleet", field.Text(), layout.Values)
		}
	}
	inline := spec.Get("helmValues")
	if !inline.Exists() {
		return
	}
	var values helm.Values
	if !inline.IsMap() || json.Unmarshal(inline.JSON(), &values) != nil {
		inline.Failf("must be a map of the chart's values; if it is a block of text, take off the |")
		return
	}
	o.chartValues = &ChartLayer{From: o}
	o.chartValues.tree, o.Fault = o.chartValues.compile(values, nil)
}

// ReadChartFile reads a file of chart values.
func ReadChartFile(file string, data []byte) (*ChartLayer, error) {
	values, err := helm.ReadValues(data)
	if err != nil {
		if _, plainer := krm.Parse(file, data); plainer != nil { // which knows the usual causes, such as a tab
			return nil, plainer
		}
		return nil, &krm.Problem{File: file, Detail: fmt.Sprintf("is no map of chart values (%v); correct it", err)}
	}
	if sops, _ := values["sops"].(helm.Values); sops["mac"] != nil {
		return nil, &krm.Problem{File: file, Detail: "is encrypted, and a chart would get the encrypted texts; put an encrypted Secret under " +
			layout.Files + "/<cluster>/<package>/, and give the chart its name"}
	}
	l := &ChartLayer{File: file, text: string(krm.Text(data))}
	l.tree, err = l.compile(values, nil)
	return l, err
}

// compile parses the references in a tree of values.
func (l *ChartLayer) compile(node any, at []string) (any, error) {
	isOpen := false
	var errs []error
	compileBelow := func(key string, child any) any {
		compiled, err := l.compile(child, append(slices.Clip(at), key))
		isOpen, errs = isOpen || !isClosed(compiled), append(errs, err)
		return compiled
	}
	switch node := node.(type) {
	case string:
		text, err := reference.ParseText(node)
		if text == nil {
			return node, l.errorAt(at, err)
		}
		return text, nil
	case map[string]any:
		entries := openMap{}
		for _, key := range slices.Sorted(maps.Keys(node)) {
			entries[key] = compileBelow(key, node[key])
			isOpen = isOpen || strings.Contains(key, "${")
		}
		if isOpen {
			return entries, errors.Join(errs...)
		}
	case []any:
		var items openList
		for i, item := range node {
			items = append(items, compileBelow(fmt.Sprint(i), item))
		}
		if isOpen {
			return items, errors.Join(errs...)
		}
	}
	return node, errors.Join(errs...)
}

func isClosed(node any) bool {
	switch node.(type) {
	case *reference.Text, openMap, openList:
		return false
	}
	return true
}

// errorAt returns the error for a reference in one of the layer's values.
func (l *ChartLayer) errorAt(at []string, err error) error {
	if err == nil {
		return nil
	}
	if l.File == "" {
		return l.From.errorAt(l.fieldAt(at), err)
	}
	problem := &krm.Problem{File: l.File, Field: strings.Join(at, "."), Detail: err.Error()}
	if faulty, ok := errors.AsType[*reference.Error](err); ok && lineOf(faulty, l.text) > 0 {
		problem.Note("at %s:%d", l.File, lineOf(faulty, l.text))
	}
	if l.From != nil {
		problem.Note("a file of %s", l.From.From.ID)
	}
	return problem
}

// fieldAt returns the deepest field of inline values that there is on a path.
func (l *ChartLayer) fieldAt(at []string) krm.Field {
	field := l.From.spec.Get("helmValues")
	for _, key := range at {
		below := krm.Field{}
		if index, err := strconv.Atoi(key); err == nil && field.IsList() && index < field.Len() {
			below = field.Items()[index]
		} else if field.IsMap() {
			below = field.Get(key)
		}
		if !below.Present() {
			break
		}
		field = below
	}
	return field
}

// ChartLayers returns the layers of the package's chart values, of which the later wins. open returns a file's layer, or
// nil if there is no such file.
func (vs *Values) ChartLayers(open func(file string) (*ChartLayer, error)) ([]*ChartLayer, error) {
	var layers []*ChartLayer
	var errs []error
	for _, o := range vs.in.Overrides {
		for _, field := range o.valuesFiles {
			layer, err := vs.openFile(o, field, open)
			errs = append(errs, err)
			if layer != nil && err == nil {
				named := *layer
				named.From = o
				layers = append(layers, &named)
			}
		}
		if o.chartValues != nil {
			layers = append(layers, o.chartValues)
		}
	}
	return layers, errors.Join(errs...)
}

func (vs *Values) openFile(o *Override, field krm.Field, open func(file string) (*ChartLayer, error)) (*ChartLayer, error) {
	file, err := vs.inText(field.Text())
	if errors.Is(err, ErrPending) || len(vs.Numbers()) > 0 && vs.readsNumber(field.Text()) {
		return nil, field.Errorf("depends on what the plans hand out; choose the file by the cluster's name or labels")
	}
	if err != nil {
		return nil, o.errorAt(field, err)
	}
	layer, err := open(path.Clean(file))
	if layer == nil && err == nil && file == field.Text() {
		return nil, field.Errorf("is %s, which does not exist; correct the path, or add the file", file)
	}
	return layer, err
}

// readsNumber reports whether a text changes with the numbers, which are only stand-ins so far.
func (vs *Values) readsNumber(text string) bool {
	shifted := func(by int64) string {
		for _, n := range vs.Numbers() {
			vs.numbers[n.Name] += by
		}
		clear(vs.resolved)
		result, _ := vs.inText(text) // the caller has the error
		return result
	}
	return vs.numbers != nil && shifted(1) != shifted(-1)
}

// LiteralFiles returns the files of chart values that the Override names without a reference.
func (o *Override) LiteralFiles() []string {
	var files []string
	for _, field := range o.valuesFiles {
		if !strings.Contains(field.Text(), "${") {
			files = append(files, path.Clean(field.Text()))
		}
	}
	return files
}

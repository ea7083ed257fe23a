package override

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/fleet/reference"
	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/pipeline/patch"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Layer is package-context data from one place.
type Layer struct {
	Source string
	Data   map[string]string
}

// Inputs is everything that gives one package on one cluster its values.
type Inputs struct {
	Package, Cluster string
	// Labels and ClusterAnnotations are the cluster's.
	Labels, ClusterAnnotations map[string]string
	// Blueprint is the blueprint's own context, and Own the instance's or the variant's.
	Blueprint, Own Layer
	Overrides      []*Override
	// Annotations is the cluster's site settings.
	Annotations Layer
	// HandWritten is true for a variant that beats the annotations on the keys that no Override sets.
	HandWritten bool
}

// Values holds the values of one package on one cluster. It is not safe for concurrent use.
type Values struct {
	in    Inputs
	byKey map[string]*Value
	// overridden has the keys that some Override sets, and written the context keys that the placement must carry.
	overridden, written map[string]bool

	// inside holds the values that Overrides have written within a map, by the key of that map.
	inside map[string][]*Value

	numbers   map[string]int64 // the content of the values that come from NumberPools
	resolved  map[*Value]resolution
	resolving []string
	sorted    []*Value

	// granted holds what the plans have settled, by the name that references read it under. It is nil until then.
	granted   map[string]map[string]any
	isPending bool
	// reads holds the paths that references have read, by name.
	reads map[string]map[string]reference.Path
}

// Merge lays the values over each other, later ones winning. Overrides that tie and disagree are an error.
func Merge(in Inputs) (*Values, error) {
	vs := &Values{in: in, byKey: map[string]*Value{}, inside: map[string][]*Value{}, overridden: map[string]bool{}, written: map[string]bool{}}
	vs.forget()
	always := func(string) bool { return true }
	vs.addLayer(in.Blueprint, always)
	if in.HandWritten {
		vs.addLayer(in.Annotations, always)
	}
	clear(vs.written)
	vs.addLayer(in.Own, always)
	var errs []error
	for _, o := range in.Overrides {
		for _, v := range o.values {
			errs = append(errs, vs.checkAgrees(v))
			vs.add(v)
			vs.overridden[v.Key] = true
		}
	}
	vs.addLayer(in.Annotations, func(key string) bool { return !in.HandWritten || vs.overridden[key] })
	return vs, errors.Join(errs...)
}

// checkAgrees returns an error if an Override that ties with the value's own has given something else in its place.
func (vs *Values) checkAgrees(v *Value) error {
	ties := func(old *Value) bool {
		return old != nil && old.From != nil && old.From != v.From && old.From.Ties(v.From)
	}
	if old := vs.byKey[v.Key]; ties(old) {
		if old.raw() != v.raw() {
			return old.From.Conflict(v.From, "spec", v.Key, old.raw(), v.raw())
		}
		if !v.isSetting() && v.path[0] != nf.NetworksPrefix && old.field.IsString() != v.field.IsString() {
			return v.From.From.Errorf("spec", "and %s both give %s the value %s on the same package, and only one has it in quotes; write them alike", old.From.From, v.Key, v.raw())
		}
	}
	rivals := slices.DeleteFunc(vs.overlapping(v), func(old *Value) bool { return !ties(old) })
	if len(rivals) == 0 {
		return nil
	}
	old := slices.MinFunc(rivals, func(a, b *Value) int { return strings.Compare(a.Key, b.Key) })
	return v.From.From.Errorf("spec", "sets %s, and %s sets %s on the same package, and a value cannot be both a map and a single value; "+
		"give one Override a higher priority, or select different clusters", v.Key, old.From.From, old.Key)
}

// Conflict returns the error for a later Override of the same rank and priority that gives a package something else.
func (o *Override) Conflict(later *Override, field, what, own, other string) error {
	return later.From.Errorf(field, "gives %s the value %q, and %s gives it %q on the same package; "+
		"give one a higher priority, or select different clusters", what, other, o.From, own)
}

func (vs *Values) addLayer(layer Layer, wins func(key string) bool) {
	for _, key := range slices.Sorted(maps.Keys(layer.Data)) {
		whole := &Value{Key: key, Source: layer.Source, path: []string{key}, text: layer.Data[key]}
		for _, v := range whole.split() {
			if wins(v.Key) {
				vs.add(v)
			}
		}
	}
}

// add puts a value in the place of the one with its key. A map takes the place of a single value, and the reverse.
func (vs *Values) add(v *Value) {
	if v.From != nil {
		for _, old := range vs.overlapping(v) {
			delete(vs.byKey, old.Key)
		}
		for i := 1; i < len(v.path); i++ {
			outer := strings.Join(v.path[:i], ".")
			vs.inside[outer] = append(vs.inside[outer], v)
		}
	}
	vs.byKey[v.Key] = v
	outer, _ := contextKey(v.Key)
	vs.written[outer] = true
}

// overlapping returns the Overrides' values that lie within the given one, or that it lies within.
func (vs *Values) overlapping(v *Value) []*Value {
	found := slices.Clone(vs.inside[v.Key])
	for i := 1; i < len(v.path); i++ {
		found = append(found, vs.byKey[strings.Join(v.path[:i], ".")])
	}
	return slices.DeleteFunc(found, func(old *Value) bool {
		return old == nil || old.From == nil || vs.byKey[old.Key] != old || !isBelow(old.path, v.path) && !isBelow(v.path, old.path)
	})
}

func isBelow(inner, outer []string) bool {
	return len(inner) > len(outer) && slices.Equal(inner[:len(outer)], outer)
}

// IsOverridden reports whether some Override sets the key.
func (vs *Values) IsOverridden(key string) bool { return vs.overridden[key] }

// All returns the values, sorted by key.
func (vs *Values) All() []*Value {
	if vs.sorted == nil {
		vs.sorted = slices.SortedFunc(maps.Values(vs.byKey), func(a, b *Value) int { return strings.Compare(a.Key, b.Key) })
	}
	return vs.sorted
}

// Setting returns the text of a value, or "" if there is none.
func (vs *Values) Setting(key string) string {
	if vs.byKey[key] == nil {
		return ""
	}
	text, _ := vs.Text(vs.byKey[key]) // Context reports any error
	return text
}

// Text returns a value as the package context holds it, with its references resolved.
func (vs *Values) Text(v *Value) (string, error) {
	if v.From == nil {
		return v.text, nil
	}
	field, err := vs.resolve(v)
	if errors.Is(err, ErrPending) {
		return v.raw(), err
	}
	return textOf(field, v.isSetting()), err
}

// Context returns what the placement adds to its package's context. Like Patches, it leaves out what waits for Grant.
func (vs *Values) Context() (map[string]string, error) {
	if len(vs.written) == 0 {
		return nil, nil
	}
	var errs []error
	context, overridden := map[string]string{}, map[string]bool{}
	for _, v := range vs.All() {
		key, name := contextKey(v.Key)
		if !vs.written[key] {
			continue
		}
		text, err := vs.Text(v)
		if errors.Is(err, ErrPending) {
			continue
		}
		errs = append(errs, err)
		if name != "" {
			text = strings.TrimPrefix(context[key]+","+name+"="+text, ",")
		}
		context[key] = text
		if vs.overridden[v.Key] {
			overridden[key] = true
		}
	}
	if len(overridden) > 0 {
		context[function.OverrideKeys] = strings.Join(slices.Sorted(maps.Keys(overridden)), ",")
	}
	return context, errors.Join(errs...)
}

// Place says where a key of the package context was written, for messages. It returns "" if the placement does not
// give the key.
func (vs *Values) Place(key string) string {
	if !vs.written[key] {
		return ""
	}
	if v := vs.byKey[key]; v != nil && v.From != nil && v.Pool == "" {
		return v.From.From.Errorf(v.field.Path(), "").Error()
	}
	var sources []string
	for _, v := range vs.All() {
		if outer, _ := contextKey(v.Key); outer == key && !slices.Contains(sources, v.Source) {
			sources = append(sources, v.Source)
		}
	}
	return key + " (from " + strings.Join(sources, " and ") + ")"
}

// Pairs returns the names and values under NetworksKey or CapacityKey.
func (vs *Values) Pairs(key string) map[string]string {
	pairs := map[string]string{}
	for _, v := range vs.byKey {
		if outer, name := contextKey(v.Key); outer == key && name != "" {
			pairs[name], _ = vs.Text(v) // Context has reported any error
		}
	}
	return pairs
}

// Patches returns the patches of the package's Overrides in their order, with every reference resolved. A patch that
// is not tied to particular packages is optional in each.
func (vs *Values) Patches() ([]patch.Patch, error) {
	var patches []patch.Patch
	var errs []error
	for _, o := range vs.in.Overrides {
		for i, p := range o.Patches {
			p.Written = fmt.Sprintf("%s: spec.patches[%d]", o.From, i)
			p.Optional = p.Optional || o.Packages == nil
			err := vs.resolvePatch(&p)
			if errors.Is(err, ErrPending) {
				continue
			}
			if err != nil {
				errs = append(errs, o.errorInPatch(i, err))
			}
			patches = append(patches, p)
		}
	}
	return patches, errors.Join(errs...)
}

func (o *Override) errorInPatch(i int, err error) error {
	problem := &krm.Problem{Object: o.From.ID, File: o.From.File, Field: fmt.Sprintf("spec.patches[%d]", i), Detail: err.Error()}
	if _, ok := errors.AsType[*reference.Error](err); !ok {
		return problem
	}
	return o.errorAt(o.spec.Get("patches").Items()[i].Get("patch"), err)
}

func (vs *Values) resolvePatch(p *patch.Patch) (err error) {
	if p.Target != nil {
		target := *p.Target
		for _, text := range target.Texts() {
			if *text, err = vs.inText(*text); err != nil {
				return err
			}
		}
		p.Target = &target
	}
	if !strings.Contains(p.Text, "${") {
		return nil
	}
	documents, err := p.Documents()
	if err != nil {
		return err
	}
	resolved := make([]krm.Value, len(documents))
	for i, document := range documents {
		if resolved[i], err = replaced(document, vs.inScalar, vs.inText); err != nil {
			return err
		}
	}
	p.Text, err = patch.TextOf(resolved)
	return err
}

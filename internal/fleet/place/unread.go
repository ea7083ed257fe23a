package place

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/internal/pipeline/source"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// readers is what can read the values of some packages.
type readers struct {
	// keys holds the names that references and setters read.
	keys       map[string]bool
	blueprints map[*krm.Package]bool
	// onlyReferences is true if all the packages are Apps without steps, so that nothing else could read a value.
	onlyReferences bool
}

// CheckValuesAreRead refuses an Override's value that nothing reads. A step or a template of `show` may read any, so it
// does that only for a value that resembles one which is read, that is meant for a chart, or that is given to an App by name.
func (f *Fleet) CheckValuesAreRead(c *function.Context, runner pipeline.Runner, placements []*Placement) {
	ofPackage, covered := map[string]*readers{}, map[*override.Override]map[string]bool{}
	for _, p := range placements {
		if ofPackage[p.Package] == nil {
			ofPackage[p.Package] = &readers{keys: map[string]bool{}, blueprints: map[*krm.Package]bool{}, onlyReferences: true}
		}
		ofPackage[p.Package].add(p, runner)
		for _, o := range p.Overrides {
			if covered[o] == nil {
				covered[o] = map[string]bool{}
			}
			covered[o][p.Package] = true
		}
	}
	for _, o := range f.Overrides {
		var all []*readers
		for _, name := range slices.Sorted(maps.Keys(covered[o])) {
			all = append(all, ofPackage[name])
		}
		for _, key := range o.PlainKeys() {
			if all != nil && !slices.ContainsFunc(all, func(r *readers) bool { return r.reads(key) }) {
				c.Fail(f.unreadError(c, o, key, all))
			}
		}
	}
}

func (r *readers) add(p *Placement, runner pipeline.Runner) {
	for _, key := range p.Values.ReadKeys() {
		r.keys[key] = true
	}
	r.onlyReferences = r.onlyReferences && p.App != nil
	if r.blueprints[p.Blueprint] {
		return
	}
	r.blueprints[p.Blueprint] = true
	steps := p.Blueprint.Kptfile.Get("pipeline", "mutators").Items()
	r.onlyReferences = r.onlyReferences && len(steps)+len(p.Blueprint.Children) == 0 && p.Blueprint.Context() == nil
	for _, step := range steps {
		if known, _ := runner.Function(pipeline.Identify(step).Function); known.ValueKeys != nil {
			for _, key := range known.ValueKeys(p.Blueprint) {
				r.keys[key] = true
			}
		}
	}
}

// reads reports whether a value is read by itself, as part of a map, or for a part of its own.
func (r *readers) reads(key string) bool {
	for end := range len(key) + 1 {
		if (end == 0 || end == len(key) || key[end] == '.') && r.keys[key[:end]] {
			return true
		}
	}
	return false
}

func (f *Fleet) unreadError(c *function.Context, o *override.Override, key string, all []*readers) error {
	field := "spec.values." + key
	withoutDigits := func(text string) string { return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "") }
	for _, r := range all {
		for blueprint := range r.blueprints {
			if o.Packages != nil && f.isChartValue(c, blueprint, key) && !mentions(all, key) {
				return o.From.Errorf(field, "is read by nothing, since a chart gets only helmValues; move it there")
			}
		}
		var meant []string
		for read := range r.keys {
			if diag.IsLikelyTypo(key, read) && withoutDigits(key) != withoutDigits(read) {
				meant = append(meant, read)
			}
		}
		if meant != nil && !mentions(all, key) {
			return o.From.Errorf(field, "is read by nothing, and %s is; correct the name, or take it out", slices.Min(meant))
		}
	}
	if o.Packages != nil && !slices.ContainsFunc(all, func(r *readers) bool { return !r.onlyReferences }) {
		return o.From.Errorf(field, "is read by nothing; refer to it as ${values.%s}, move it to helmValues if it is for a chart, or take it out", key)
	}
	return nil
}

// mentions reports whether some object of the blueprints holds a name, as a script that reads the value would.
func mentions(all []*readers, key string) bool {
	for _, r := range all {
		for blueprint := range r.blueprints {
			holds := func(o *krm.Object) bool {
				return o.Type().Kind != "RenderHelmChart" && (o.IsLocalConfig() || o.Is(krm.Kptfile()) || o.Type().Group() == "fn.kpt.dev") && bytes.Contains(o.Root().JSON(), []byte(key))
			}
			if slices.ContainsFunc(blueprint.Tree(), holds) {
				return true
			}
		}
	}
	return false
}

// isChartValue reports whether one of a blueprint's charts knows a key.
func (f *Fleet) isChartValue(c *function.Context, blueprint *krm.Package, key string) bool {
	if f.disk == nil || f.chartOf(blueprint) == "" && !hasChartStep(blueprint) {
		return false
	}
	isNoArchive := func(file string) bool { return path.Ext(file) != ".tgz" }
	charts := slices.Concat(f.disk.Charts(blueprint.Dir), slices.DeleteFunc(append(slices.Clone(f.disk.Sources(blueprint.Dir)), blueprint.Dir), isNoArchive))
	return slices.ContainsFunc(charts, func(at string) bool {
		chart, err := helm.Load(c.Host.Driver.Memory, source.Package{Disk: f.disk, Dir: path.Dir(at)}, path.Base(at))
		return err == nil && chart.Knows(strings.Split(key, "."))
	})
}

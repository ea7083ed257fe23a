// Package fit gives jobs that do not live in git what a fleet would give them on one of its clusters.
package fit

import (
	"errors"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/internal/kinds/workload/queues"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// The functions that fit a job, in their order. A gang's resources include its rails, so rails comes before hypernode.
const (
	setters     = "apply-setters"
	mnnvl       = "mnnvl"
	rails       = "rails"
	hypernode   = "hypernode"
	kubeVersion = "kube-version"
)

var steps = []string{setters, mnnvl, rails, hypernode, kubeVersion}

// Site is what a fleet knows of one cluster.
type Site struct {
	runner pipeline.Runner
	// values holds the site's values and settings, as a package context would.
	values map[string]string
	// known holds the objects that a job may refer to, and the captures of the network. All are local-config.
	known []*krm.Object
	facts func(name string) (krm.File, error)
}

// Fit returns the objects as the site needs them, with those that they need beside them. suffix completes a generateName,
// where another object must be named after the workload.
func (s *Site) Fit(objects []*krm.Object, suffix func() string) ([]*krm.Object, krm.Results) {
	context := krm.New(krm.ConfigMap(), krm.ContextName).SetAnnotation(krm.LocalConfig, "true")
	context.Get("data").Set(krm.StrMap(s.values))
	context.NameFields(func(field string) string { return s.nameOfSetting(context, field) })
	isGiven := func(known *krm.Object) bool {
		return slices.ContainsFunc(objects, func(o *krm.Object) bool { return o.Is(known.Type()) && o.Name() == known.Name() })
	}
	lent := append(slices.DeleteFunc(slices.Clone(s.known), isGiven), context)
	list := krm.NewList("", slices.Concat(objects, lent)...)

	named := giveNames(objects, suffix)
	results := s.run(list)
	if !results.Failed() {
		results.Add(krm.Error, errors.Join(queues.Check(queues.Read(workload.Table{}, list.Items())), list.Err()))
	}
	if results.Failed() {
		return nil, results
	}
	var added []*krm.Object
	for _, o := range list.Items() {
		if !slices.Contains(objects, o) && !slices.Contains(lent, o) && !o.IsLocalConfig() {
			added = append(added, o)
		}
	}
	for _, o := range named {
		settleName(o, added)
	}
	return inOrder(list, objects, added), results
}

func (s *Site) nameOfSetting(context *krm.Object, field string) string {
	for key := range s.values {
		if context.Get("data", key).Path() == field {
			return "the site's setting " + key
		}
	}
	return ""
}

func (s *Site) run(list *krm.List) (results krm.Results) {
	for _, name := range steps {
		f, _ := s.runner.Function(name)
		in := function.Input{Args: map[string]string{}, Host: function.Host{RequireReady: true, Facts: s.facts}}
		if _, has := f.Setting("only"); has {
			in.Args["only"] = "workloads"
		}
		if f.ValueKeys != nil {
			for _, key := range f.ValueKeys(list.Packages()[0]) {
				if value, has := s.values[key]; has {
					in.Args[key] = value
				}
			}
		}
		if name == setters && len(in.Args) == 0 || name == kubeVersion && s.values[kubeVersion+".target"] == "" {
			continue
		}
		if results = append(results, f.Run(list, in)...); results.Failed() {
			break
		}
	}
	return results
}

// giveNames names each object that has only a generateName, as an API server would, and returns those.
func giveNames(objects []*krm.Object, suffix func() string) (named []*krm.Object) {
	for _, o := range objects {
		if prefix := o.Get("metadata", "generateName").Text(); prefix != "" && o.Name() == "" {
			const longestPrefix = 58
			o.Get("metadata").SetAfter("generateName", "name", krm.Str(prefix[:min(len(prefix), longestPrefix)]+suffix()))
			named = append(named, o)
		}
	}
	return named
}

// settleName leaves the naming of an object to the API server after all, unless something was named after it.
func settleName(o *krm.Object, added []*krm.Object) {
	unused := "name"
	if slices.ContainsFunc(added, func(other *krm.Object) bool { return isNamedAfter(other, o) }) {
		unused = "generateName"
	}
	o.Get("metadata").Delete(unused)
}

func isNamedAfter(o, other *krm.Object) bool { return strings.HasPrefix(o.Name(), other.Name()) }

// inOrder puts the added objects before the first workload, since kubectl creates them in turn. It leaves out what is
// local-config, which kubectl would create too.
func inOrder(list *krm.List, given, added []*krm.Object) []*krm.Object {
	given = slices.DeleteFunc(slices.Clone(given), func(o *krm.Object) bool { return o.IsLocalConfig() || !slices.Contains(list.Items(), o) })
	first := slices.IndexFunc(given, func(o *krm.Object) bool {
		return slices.ContainsFunc(added, func(other *krm.Object) bool { return isNamedAfter(other, o) }) && o.Type().Kind != "Namespace"
	})
	if first < 0 {
		first = len(given)
	}
	return slices.Insert(given, first, added...)
}

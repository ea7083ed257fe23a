// Package hypernode describes a site's network to its scheduler, Volcano or Kueue, from a capture. It checks HyperNodes that
// were written by hand, and tells workloads' wishes for a place in the network in that scheduler's terms.
package hypernode

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/topology"
)

//go:embed doc.md
var doc string

// Function returns hypernode, with the built-in providers and the extra ones.
func Function(extra ...topology.Source) function.Function {
	all := providers(settings{}, nil, extra)
	return function.New(function.Info{
		Name: "hypernode", Summary: "Describe a site's network to Volcano or Kueue, and place workloads in it",
		Doc:    strings.Replace(doc, "<!-- sources -->", all.table(), 1),
		Claims: function.MakesNoClaims, Requests: []string{keepKey, preferKey},
		Example: "specialize hypernode -- source=ibnetdiscover data=@fabric.out < nodes.yaml",
	}, func(c *function.Call[settings]) error {
		if err := all.check(); err != nil {
			return err
		}
		return run(c, extra)
	})
}

// site is one package, which stands for one cluster.
type site struct {
	settings
	call    *function.Context
	pkg     *krm.Package
	sources sources
	// isTarget is true for the package that the function's own files and the host's previous output describe.
	isTarget bool
	// hasData is true if the setting data describes this package, or one above it.
	hasData bool
	// awaited is true while a capture is still to be injected.
	awaited bool
	clusterNetwork
}

// clusterNetwork is what is known of a cluster's network.
type clusterNetwork struct {
	nodes  []topology.Node
	groups []fold.Group
	// generated holds the sources that gave groups in this run.
	generated []string
	// open is true if some HyperNode picks nodes that are not known, so that its size is not either.
	open bool
	// levels holds the label keys of Kueue's Topologies, by tier name.
	levels map[string]string
	// unlabelled holds the nodes that Kueue does not use.
	unlabelled map[string]bool
}

func run(c *function.Call[settings], extra []topology.Source) error {
	packages := c.List.Packages()
	// Files given as settings describe one cluster: the top package's, unless the top is only a folder around one package.
	target := packages[0]
	if len(target.Items()) == 0 && len(target.Children) == 1 {
		target = target.Children[0]
	}
	worked := false
	sites := map[*krm.Package]*site{}
	for _, pkg := range packages {
		s, err := c.SettingsFor(pkg)
		if err = errors.Join(err, s.validate()); err != nil {
			c.Fail(err)
			continue
		}
		above := sites[pkg.Parent]
		// A package inherits the settings of those above it, and must not read their files again.
		readAbove := pkg != target && (c.Settings.Data != nil || above != nil && above.hasData)
		hasData := s.Data != nil && (pkg == target || c.Settings.Data == nil)
		if readAbove {
			s.Data = nil
		}
		if readAbove || pkg != target && c.Settings.Nodes != nil {
			s.Nodes = nil
		}
		here := &site{settings: s, call: c.Context, pkg: pkg, isTarget: pkg == target, hasData: hasData}
		here.sources = providers(s, pkg.Of(labels.TopologyType(), krm.ConfigMap()), extra)
		sites[pkg] = here
		if readAbove {
			err = here.checkOnly()
		} else {
			var did bool
			did, err = here.run()
			worked = worked || did
		}
		if err != nil {
			here.report(krm.Error, err)
			continue
		}
		if len(here.groups) == 0 && above != nil {
			here.clusterNetwork, here.awaited = above.clusterNetwork, here.awaited || above.awaited
		}
		worked = here.placeWorkloads() || worked || s.Only != ""
	}
	if !worked && !c.Failed() {
		sites[target].report(krm.Error, sites[target].noCapture())
	}
	return nil
}

func (s *site) noCapture() error {
	if s.Source == "" {
		return fmt.Errorf("there is no capture and no HyperNode to work on; set source to one of %s, and data=@FILE", s.sources.names())
	}
	return fmt.Errorf("there is no capture for the source %s; give one as data=@FILE, or in a local-config ConfigMap with the annotation %s: %s",
		s.Source, sourceKey, s.Source)
}

// run reports whether the package held anything to work on.
func (s *site) run() (bool, error) {
	if s.Source == "" && (len(s.Levels) > 0 || s.Preset != "" || s.Discovery != nil) {
		s.Source = labels.Name
	}
	if err := s.readNodes(); err != nil {
		return true, err
	}
	jobs, err := s.jobs()
	if err != nil {
		return true, err
	}
	s.awaited = s.awaitsInjection(jobs)
	if s.awaited {
		return true, nil
	}
	if len(jobs) == 0 {
		own := slices.ContainsFunc(s.pkg.Of(hyperNodeType()), func(o *krm.Object) bool { return owner(o) == s.Source })
		if own && s.Source != "" {
			s.report(krm.Warning, fmt.Errorf("found no capture for the source %s, and left its HyperNodes as they are", s.Source))
		}
		return s.Source == "" && len(s.pkg.Of(hyperNodeType())) > 0, s.check()
	}
	var errs []error
	for _, j := range jobs {
		errs = append(errs, s.generate(j))
	}
	if err := errors.Join(errs...); err != nil {
		return true, err
	}
	s.markInputs(jobs)
	return true, s.check()
}

func (s *site) checkOnly() error {
	if err := s.readNodes(); err != nil {
		return err
	}
	return s.check()
}

// generate brings one source's objects in line with its captures.
func (s *site) generate(j job) error {
	g, err := j.Provider.Graph(topology.Input{Captures: j.captures, Nodes: s.nodes, Options: s.Options})
	if err != nil && s.Data != nil && s.Data.Path == "" && isFileName(s.Data.Text) {
		return fmt.Errorf("data is the text %q, and no capture; to read that file, write data=@%s", s.Data.Text, s.Data.Text)
	} else if err != nil {
		return j.inCapture(err)
	}
	if s.nodes, err = labels.Merge(s.nodes, g.Nodes); err != nil {
		return err
	}
	options := s.foldOptions()
	before := s.previous(j.Name)
	options.Nodes, options.Previous = s.nodes, fold.WithoutNVLink(before)
	options.NVLink = s.Scheduler != ""
	forest, err := fold.Fold(g, options)
	if s.Only == "" || err != nil { // the package that holds the objects says the rest
		for _, text := range slices.Concat(g.Warnings, forest.Warnings) {
			s.report(krm.Warning, j.inCapture(errors.New(text)))
		}
		for _, text := range slices.Concat(g.Notes, forest.Notes) {
			s.report(krm.Info, errors.New(text))
		}
	}
	if err != nil {
		return j.inCapture(err)
	}
	s.groups, s.generated = append(s.groups, forest.Groups...), append(s.generated, j.Name)
	if err := s.compare(before, forest.Groups, g.Partial || j.partial); err != nil {
		return j.inCapture(err)
	}
	return s.write(j.Name, forest.Groups, g.Levels)
}

// inCapture puts each error into the capture's file, where a fleet has read it from one.
func (j job) inCapture(err error) error {
	if j.place == nil {
		return err
	}
	var results krm.Results
	results.Add(krm.Error, err)
	errs := make([]error, len(results))
	for i, r := range results {
		r.File, r.Object = j.place.File, cmp.Or(r.Object, j.place.ID)
		errs[i] = &r.Problem
	}
	return errors.Join(errs...)
}

func isFileName(text string) bool {
	const longest = 255
	return len(text) <= longest && strings.ContainsAny(text, "./") && !strings.ContainsAny(text, " \t\r\n=:{[<\"@")
}

// report names the package in a message that names no file.
func (s *site) report(severity krm.Severity, err error) {
	var results krm.Results
	results.Add(severity, err)
	for i, r := range results {
		if (s.pkg.Parent != nil || s.call.Host.Facts != nil) && r.Object == (krm.ID{}) {
			results[i].Package = s.pkg.Dir
		}
	}
	s.call.Report(results)
}

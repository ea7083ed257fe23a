// Package hypernode writes Volcano's HyperNodes from a capture of a site's network, and checks those written by hand.
package hypernode

import (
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
		Name: "hypernode", Summary: "Write Volcano HyperNodes from a capture of the network",
		Doc: strings.Replace(doc, "<!-- sources -->", all.table(), 1),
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
	nodes   []topology.Node
}

func run(c *function.Call[settings], extra []topology.Source) error {
	packages := c.List.Packages()
	// Files given as settings describe one cluster: the top package's, unless the top is only a folder around one package.
	target := packages[0]
	if len(target.Items()) == 0 && len(target.Children) == 1 {
		target = target.Children[0]
	}
	worked := false
	for _, pkg := range packages {
		s, err := c.SettingsFor(pkg)
		if err = errors.Join(err, s.validate()); err != nil {
			c.Fail(err)
			continue
		}
		if pkg != target {
			s.Data, s.Nodes = nil, nil
		}
		here := &site{settings: s, call: c.Context, pkg: pkg, sources: providers(s, pkg.Of(labels.TopologyType(), krm.ConfigMap()), extra)}
		if pkg != target && c.Settings.Data != nil {
			here.report(krm.Error, here.checkOnly())
			continue
		}
		did, err := here.run()
		here.report(krm.Error, err)
		worked = worked || did
	}
	if worked || c.Failed() {
		return nil
	} else if c.Settings.Source == "" {
		return fmt.Errorf("there is no capture and no HyperNode to work on; set source to one of %s, and data=@FILE", providers(c.Settings, nil, extra).names())
	}
	return fmt.Errorf("there is no capture for the source %s; give one as data=@FILE, or in a local-config ConfigMap with the annotation %s: %s",
		c.Settings.Source, sourceKey, c.Settings.Source)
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
	if err != nil || s.awaitsInjection(jobs) {
		return true, err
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
	if err != nil && s.Data != nil && isFileName(*s.Data) {
		return fmt.Errorf("data is the text %q, and no capture; to read that file, write data=@%s", *s.Data, *s.Data)
	} else if err != nil {
		return err
	}
	if s.nodes, err = labels.Merge(s.nodes, g.Nodes); err != nil {
		return err
	}
	options := s.foldOptions()
	options.Nodes, options.Previous = s.nodes, s.previous(j.Name)
	forest, err := fold.Fold(g, options)
	for _, text := range slices.Concat(g.Warnings, forest.Warnings) {
		s.report(krm.Warning, errors.New(text))
	}
	for _, text := range slices.Concat(g.Notes, forest.Notes) {
		s.report(krm.Info, errors.New(text))
	}
	if err != nil {
		return err
	}
	if err := s.compare(options.Previous, forest.Groups, g.Partial || j.partial); err != nil {
		return err
	}
	return s.write(j.Name, forest.Groups, g.Levels)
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
		if s.pkg.Parent != nil && r.Object == (krm.ID{}) {
			results[i].Message = "package " + s.pkg.Dir + ": " + r.Message
		}
	}
	s.call.Report(results)
}

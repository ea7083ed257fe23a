// Package nodetemplate describes the node that each node group would add next, as Cluster Autoscaler does, from a dump of
// a cluster. It writes that down as a template or as scale-from-zero hints, and holds the package's workloads against it.
package nodetemplate

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

//go:embed doc.md
var doc string

const maxCopies = 1000

type settings struct {
	Data                   *function.File `key:"data" site:"true" file:"true" help:"The dump, as data=@FILE, where it is not among the package's objects"`
	Output                 string         `key:"output" enum:"template|capi|aws|azure" default:"template" site:"true" help:"What to write: templates, Cluster API annotations, or a cloud's tags"`
	Only                   string         `key:"only" enum:"workloads" help:"Write nothing, and only hold the workloads against the groups"`
	From                   string         `key:"from" enum:"node|template" default:"node" help:"Whether the Nodes are real ones, or their groups' own templates"`
	Copies                 int            `key:"copies" default:"0" help:"How many fresh copies of each template to write beside it"`
	GroupLabel             string         `key:"groupLabel" site:"true" help:"The label that names a node's group; by default, the first known one that the node carries"`
	MachineLabels          []string       `key:"machineLabels" site:"true" help:"Keys of further labels that name one machine, to leave out of templates"`
	StatusTaints           []string       `key:"statusTaints" site:"true" help:"Keys of taints to drop, which leave a node ready"`
	StartupTaints          []string       `key:"startupTaints" site:"true" help:"Keys of taints to drop, which mark a node as still starting"`
	StartupTaintPrefixes   []string       `key:"startupTaintPrefixes" site:"true" help:"The same, by how the key begins"`
	ForceDaemonSets        bool           `key:"forceDaemonSets" default:"false" site:"true" help:"Add a pod for every matching DaemonSet that has none on the example node"`
	ScaleFromUnschedulable bool           `key:"scaleFromUnschedulable" default:"false" site:"true" help:"Clear spec.unschedulable, where the example node is cordoned"`
	KeepEmptyGroups        bool           `key:"keepEmptyGroups" default:"true" site:"true" help:"Keep what was written for a group that has no node in the dump, since it may be scaled to zero"`
	MaxTags                int            `key:"maxTags" default:"50" site:"true" help:"The most tags to write for a group; lower it by the number of tags that the group has for other reasons"`
	TagLabels              []string       `key:"tagLabels" site:"true" help:"Keys of labels that workloads elsewhere select on, which get their tags first"`
	KeepDump               bool           `key:"keepDump" default:"true" help:"Pass the dump on; false removes it"`
	workload.Settings
}

func (s settings) check() error {
	var errs []error
	if s.Copies < 0 || s.Copies > maxCopies {
		errs = append(errs, fmt.Errorf("the setting copies is %d; use a number from 0 to %d", s.Copies, maxCopies))
	}
	if s.Copies > 0 && s.Output != "template" {
		errs = append(errs, fmt.Errorf("the setting copies has no meaning with output=%s; leave one of them out", s.Output))
	}
	if s.MaxTags < 1 {
		errs = append(errs, fmt.Errorf("the setting maxTags is %d; use 1 or more", s.MaxTags))
	}
	if s.GroupLabel == corev1.LabelHostname {
		errs = append(errs, fmt.Errorf("the setting groupLabel is %s, which names one machine; use a label that a group's nodes share", s.GroupLabel))
	}
	for _, key := range s.MachineLabels {
		if len(content.IsLabelKey(key)) > 0 {
			errs = append(errs, fmt.Errorf("%q in the setting machineLabels is not a label's key; give keys alone, with commas between them", key))
		}
	}
	for _, list := range [][]string{s.StatusTaints, s.StartupTaints, s.StartupTaintPrefixes} {
		for _, key := range list {
			if strings.ContainsAny(key, "=:* ") {
				errs = append(errs, fmt.Errorf("%q in the taint settings is not a taint's key; give keys alone, with commas between them "+
					"and no value, effect or wildcard", key))
			}
		}
	}
	return errors.Join(errs...)
}

// Function returns node-template.
func Function() function.Function {
	return function.New(function.Info{
		Name: "node-template", Summary: "Describe each node group's next node, from a dump of its cluster", Doc: doc,
		Claims:  function.MakesNoClaims,
		Example: "kubectl get nodes,pods,daemonsets -A -o yaml | specialize node-template",
	}, run)
}

// job is the work on one package.
type job struct {
	*function.Context
	settings
	pkg *krm.Package
	*inventory
	// given holds the objects of the setting data, which are in no package.
	given []*krm.Object
	// selected is what selectedLabels has found.
	selected map[string]bool
}

func run(c *function.Call[settings]) error {
	if err := c.Settings.check(); err != nil {
		return err
	}
	// A package with no nodes of its own is deployed on those of the package above it.
	clusters, found := map[*krm.Package]*cluster{}, false
	for _, pkg := range c.List.Packages() {
		s, err := c.SettingsFor(pkg)
		if err = errors.Join(err, s.check()); err != nil {
			c.Fail(err)
			continue
		}
		j := &job{Context: c.Context, settings: s, pkg: pkg}
		clusters[pkg] = clusters[pkg.Parent]
		if clusters[pkg] != nil {
			j.Data = nil // the package above has read it
		}
		if j.inventory, err = j.takeInput(); err != nil {
			c.Fail(err)
			continue
		}
		if len(j.machines) > 0 {
			found = true
			if clusters[pkg], err = j.describe(); err != nil {
				c.Fail(err)
			}
		}
		if target := clusters[pkg]; target != nil {
			c.Fail(j.checkWorkloads(target))
		}
		for _, o := range j.given {
			c.Fail(o.Err())
		}
		// All that a fleet's package holds is deployed, and a dump must not be.
		if len(j.machines) > 0 && (!j.KeepDump || c.Host.Facts != nil) {
			j.removeDump()
		}
	}
	if !found && !c.Failed() {
		c.Warnf("the input has no Nodes, so there is nothing to describe; add the output of `kubectl get nodes,pods,daemonsets -A -o yaml`")
	}
	return nil
}

// describe finds each group's template and writes the wanted output. It returns nil if objects have faults, which the run
// reports by itself.
func (j *job) describe() (*cluster, error) {
	groups, err := j.groups()
	if err != nil {
		return nil, err
	}
	if err := j.gather(groups); err != nil {
		return nil, err
	}
	j.warnOfStrangers("Pods", j.pods)
	j.warnOfStrangers("ResourceSlices", j.slices)
	target := &cluster{runtimeClasses: j.runtimeClasses, autoscalers: j.autoscalers}
	var errs []error
	for _, g := range groups {
		t, err := j.templateFor(g)
		errs = append(errs, err)
		if t != nil {
			target.templates = append(target.templates, t)
		}
	}
	if err := errors.Join(errs...); err != nil || slices.ContainsFunc(j.pkg.Items(), isFaulty) || slices.ContainsFunc(j.given, isFaulty) {
		return nil, err
	}
	if j.Only != "" {
		return target, nil
	}
	for _, t := range target.templates {
		j.reportRoom(t)
	}
	switch j.Output {
	case "capi":
		return target, j.annotateScalables(target.templates)
	case "aws":
		return target, j.writeTags(awsTags(), target.templates)
	case "azure":
		return target, j.writeTags(azureTags(), target.templates)
	}
	return target, j.writeTemplates(target.templates)
}

func isFaulty(o *krm.Object) bool { return o.Err() != nil }

func (j *job) warnf(format string, args ...any) { j.Warn(j.errorf(format, args...)) }
func (j *job) notef(format string, args ...any) { j.Note(j.errorf(format, args...)) }

// errorf returns a problem of the package as a whole.
func (j *job) errorf(format string, args ...any) error {
	return &krm.Problem{Package: j.pkg.Dir, Detail: fmt.Sprintf(format, args...)}
}

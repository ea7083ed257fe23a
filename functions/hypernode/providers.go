package hypernode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/functions/hypernode/internal/ibnetdiscover"
	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/functions/hypernode/internal/lldp"
	"github.com/specialize/specialize/functions/hypernode/internal/slurm"
	"github.com/specialize/specialize/functions/hypernode/internal/ufm"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/topology"
)

// providers is the one list of them, each set up for a package with the given objects.
func providers(s settings, objects []*krm.Object, extra []topology.Source) sources {
	return append(sources{
		labelProvider(s, objects).Source(),
		ufm.Source(),
		slurm.Provider{Topology: s.Topology}.Source(),
		ibnetdiscover.Source(),
		lldp.Provider{Host: s.Host, SwitchDumps: s.SwitchDumps.compiled}.Source(),
	}, extra...)
}

func labelProvider(s settings, objects []*krm.Object) labels.Provider {
	p := labels.Provider{Levels: s.Levels, Preset: s.Preset, Topology: s.Topology}
	if s.Discovery != nil {
		p.Discovery = topology.Capture{Origin: cmp.Or(s.Discovery.Path, "the setting discovery"), Text: s.Discovery.Text}
	}
	p.Learn(slices.DeleteFunc(objects, func(o *krm.Object) bool { return o.Is(labels.TopologyType()) && owner(o) != "" }))
	return p
}

type sources []topology.Source

func (all sources) find(name string) (topology.Source, bool) {
	if i := slices.IndexFunc(all, func(s topology.Source) bool { return s.Name == name }); i >= 0 {
		return all[i], true
	}
	return topology.Source{}, false
}

func (all sources) names() string {
	names := make([]string, len(all))
	for i, s := range all {
		names[i] = s.Name
	}
	return strings.Join(names, ", ")
}

// check finds the mistakes of a program that adds providers.
func (all sources) check() error {
	var errs []error
	for i, s := range all {
		if _, twice := all[:i].find(s.Name); twice || s.Provider == nil || len(content.IsDNS1123Label(s.Name)) > 0 {
			errs = append(errs, fmt.Errorf("this program's topology source %q needs a Provider, and a DNS label of its own as its Name", s.Name))
		}
	}
	return errors.Join(errs...)
}

// table lists the sources for the manual page.
func (all sources) table() string {
	var rows strings.Builder
	rows.WriteString("| Source | Reads |\n|---|---|")
	for _, s := range all {
		fmt.Fprintf(&rows, "\n| `%s` | %s |", s.Name, s.Summary)
	}
	return rows.String()
}

package hypernode

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/specialize/specialize/functions/hypernode/internal/fold"
	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/function"
)

type settings struct {
	Source string         `key:"source" site:"true" help:"The provider that reads the captures"`
	Data   *function.File `key:"data" site:"true" file:"true" help:"The capture, as data=@FILE; without it, captures come from local-config ConfigMaps"`
	Nodes  *function.File `key:"nodes" site:"true" file:"true" help:"A dump of the cluster's Nodes, as nodes=@FILE; hosts that are not among them are left out"`

	Hosts           pattern      `key:"hosts" site:"true" help:"A regular expression for the hosts to keep, matched on the name as captured"`
	ExcludeHosts    pattern      `key:"excludeHosts" site:"true" help:"A regular expression for the hosts to leave out"`
	Adapters        pattern      `key:"adapters" site:"true" help:"A regular expression for the hosts' adapters to keep"`
	ExcludeAdapters pattern      `key:"excludeAdapters" site:"true" help:"A regular expression for the hosts' adapters to leave out"`
	Switches        pattern      `key:"switches" site:"true" help:"A regular expression for the switches to keep"`
	ExcludeSwitches pattern      `key:"excludeSwitches" site:"true" help:"A regular expression for the switches to leave out"`
	Leaves          pattern      `key:"leaves" site:"true" help:"A regular expression for the switches that are leaves, where the cables leave doubt"`
	HostMap         fold.HostMap `key:"hostMap" site:"true" file:"true" help:"Rules HOST=NODE that give a host's Node name; HOST may be a regular expression"`
	MatchBy         string       `key:"matchBy" site:"true" default:"name" help:"What of a Node a host is compared with: name, shortName, or a label's key"`

	Levels      []string       `key:"levels" site:"true" help:"labels: label keys or presets, widest first"`
	Preset      string         `key:"preset" site:"true" help:"labels: aws, gcp, oci, clique, topograph, accelerator or kueue, in place of levels"`
	Discovery   *function.File `key:"discovery" site:"true" file:"true" help:"labels: Volcano's discovery config, as discovery=@FILE, in place of levels"`
	Topology    string         `key:"topology" site:"true" help:"slurm, labels: which entry of topology.yaml, or which Kueue Topology, to read"`
	Host        string         `key:"host" site:"true" help:"lldp: the host whose dump data is"`
	SwitchDumps pattern        `key:"switchDumps" site:"true" help:"lldp: a regular expression for the dumps that are switches' own"`
	Options     options        `key:"options" site:"true" help:"Comma-separated KEY=VALUE pairs for a provider that is not built in"`

	Scheduler    string       `key:"scheduler" site:"true" enum:"volcano|kueue" help:"The site's scheduler, whose objects alone are written; unset, HyperNodes, and a Topology if kueue is set"`
	Only         string       `key:"only" enum:"workloads" help:"Only place the workloads, since another of the cluster's packages holds the scheduler's objects"`
	GPUsPerNode  int          `key:"gpusPerNode" site:"true" help:"The GPUs in a node that no dump describes, to tell whether a job fits; unset, at most 8"`
	Kueue        string       `key:"kueue" site:"true" help:"The name of Kueue's Topology and ResourceFlavor; true stands for default"`
	KueueVersion kueueRelease `key:"kueueVersion" site:"true" help:"The Kueue release to write for, such as v0.14; unset means v0.17.2 or later"`
	FlavorLabels options      `key:"flavorLabels" site:"true" default:"kubernetes.io/os=linux" help:"Comma-separated KEY=VALUE labels by which the ResourceFlavor selects nodes"`
	Grove        string       `key:"grove" site:"true" help:"The name of a ClusterTopologyBinding to write and to place Grove's pods by, on a site where Grove uses KAI"`

	Queue         string `key:"queue" site:"true" help:"The Volcano Queue or Kueue LocalQueue of a GPU job that names none"`
	PriorityClass string `key:"priorityClass" site:"true" help:"The PriorityClass of a GPU job that names none"`
	workload.Settings

	ListSwitches bool `key:"listSwitches" help:"List in the annotation specialize.krm/switches all the switches that share a HyperNode, such as the leaf of each rail"`

	Prefix  string  `key:"prefix" site:"true" help:"A word to start the HyperNodes' names with"`
	Volcano release `key:"volcanoVersion" site:"true" help:"The Volcano release to write for, such as v1.13; unset means v1.14 or later"`
	MaxDrop int     `key:"maxDropPercent" site:"true" default:"10" help:"How many of the nodes that the tree had a new capture may lack"`
}

func (s settings) validate() error {
	const longestPrefix = 30
	var errs []error
	if s.Prefix != "" && (len(s.Prefix) > longestPrefix || len(content.IsDNS1123Label(s.Prefix)) > 0) {
		errs = append(errs, fmt.Errorf("the setting prefix is %q; use up to %d lower-case letters and digits, with hyphens between them", s.Prefix, longestPrefix))
	}
	if s.MaxDrop < 0 || s.MaxDrop > 100 {
		errs = append(errs, fmt.Errorf("the setting maxDropPercent is %d; use 0 to 100", s.MaxDrop))
	}
	if s.GPUsPerNode < 0 {
		errs = append(errs, fmt.Errorf("the setting gpusPerNode is %d; use a whole number, such as 4", s.GPUsPerNode))
	}
	for _, setting := range [][2]string{{"queue", s.Queue}, {"priorityClass", s.PriorityClass}} {
		if key, name := setting[0], setting[1]; name != "" && len(content.IsDNS1123Subdomain(name)) > 0 {
			errs = append(errs, fmt.Errorf("the setting %s is %q; use the name of one, in lower case", key, name))
		}
	}
	if len(content.IsLabelKey(s.MatchBy)) > 0 {
		errs = append(errs, fmt.Errorf("the setting matchBy is %q; use %s, %s or a label's key", s.MatchBy, fold.ByName, fold.ByShortName))
	}
	return errors.Join(errs...)
}

// The values of the setting scheduler.
const (
	volcano = "volcano"
	kueue   = "kueue"
)

// kueueName returns the name of the Kueue Topology, or "" if none is written.
func (s settings) kueueName() string {
	unnamed := s.Kueue == "" || s.Kueue == "false"
	switch {
	case s.Scheduler == volcano, s.Scheduler == "" && unnamed:
		return ""
	case unnamed || s.Kueue == "true":
		return "default"
	}
	return s.Kueue
}

func (s settings) foldOptions() fold.Options {
	return fold.Options{
		Hosts:    fold.Filter{Keep: s.Hosts.compiled, Drop: s.ExcludeHosts.compiled},
		Adapters: fold.Filter{Keep: s.Adapters.compiled, Drop: s.ExcludeAdapters.compiled},
		Switches: fold.Filter{Keep: s.Switches.compiled, Drop: s.ExcludeSwitches.compiled},
		Leaves:   s.Leaves.compiled, HostMap: s.HostMap, MatchBy: s.MatchBy, Prefix: s.Prefix,
	}
}

// pattern is a regular expression, or none for the empty text.
type pattern struct{ compiled *regexp.Regexp }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	if len(text) > 0 {
		p.compiled, err = regexp.Compile(string(text))
	}
	return err
}

type options map[string]string

func (o *options) UnmarshalText(text []byte) error {
	*o = options{}
	for pair := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == ',' || r == '\n' }) {
		key, value, isPair := strings.Cut(pair, "=")
		if !isPair {
			return fmt.Errorf("%q is not a pair; write KEY=VALUE", pair)
		}
		(*o)[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return nil
}

// release is what matters of a Volcano version.
type release struct {
	// old is true before v1.14, which brought tierName and members' names of over 63 characters.
	old bool
}

func (r *release) UnmarshalText(text []byte) error {
	v, err := version.ParseGeneric(string(text))
	if err != nil || v.LessThan(version.MajorMinor(1, 12)) {
		return fmt.Errorf("%q is no Volcano release with HyperNodes; use v1.12 or later", text)
	}
	r.old = v.LessThan(version.MajorMinor(1, 14))
	return nil
}

// kueueRelease is a release of Kueue. The zero value stands for the newest.
type kueueRelease struct{ stated *version.Version }

func (r *kueueRelease) UnmarshalText(text []byte) error {
	v, err := version.ParseGeneric(string(text))
	if err != nil || v.LessThan(version.MajorMinor(0, 9)) {
		return fmt.Errorf("%q is no Kueue release with topology-aware scheduling; use v0.9 or later, in quotes if it has no v", text)
	}
	r.stated = v
	return nil
}

// before reports whether the release is older than v0.<minor>.<patch>.
func (r kueueRelease) before(minor, patch uint) bool {
	return r.stated != nil && r.stated.LessThan(version.MajorMinor(0, minor).WithPatch(patch))
}

package mnnvl

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// groupName is a name that enrols a set.
type groupName string

func (g *groupName) UnmarshalText(text []byte) error {
	name := string(text)
	if name == "" || name == noGroup {
		return fmt.Errorf("%q names no group; to enrol only the sets that name their own, use optIn=true", name)
	}
	if !isGroupName(name) {
		return fmt.Errorf("%q %s", name, groupNameRule)
	}
	*g = groupName(name)
	return nil
}

// gpuCount is a number of GPUs, or 0 where it is not known.
type gpuCount int

func (n *gpuCount) UnmarshalText(text []byte) error {
	count, err := strconv.Atoi(string(text))
	if err != nil || count < 0 {
		return fmt.Errorf("%q is not a number of GPUs; use a whole number, such as 4", text)
	}
	*n = gpuCount(count)
	return nil
}

// site holds the settings of one package, with what they left unstated filled in.
type site struct {
	settings
	dialect dialect
	enabled bool
	// awaited is true while a host has yet to inject the site that will say whether the feature is on.
	awaited bool
}

func readSite(c *function.Context, pkg *krm.Package, given settings) site {
	s := site{settings: given, dialect: dialectNamed(cmp.Or(given.Dialect, "auto"))}
	switches := operatorSwitches(c, pkg)
	switch {
	case given.Enabled != nil:
		s.enabled = *given.Enabled
	case len(switches) > 0:
		s.enabled = switches[0].on
	default:
		s.awaited = workloadcluster.IsAwaited(pkg)
	}
	for _, other := range switches {
		switch {
		case other.on == s.enabled:
		case given.Enabled != nil && s.enabled:
			c.Fail(other.field.Errorf("has Grove's autoMNNVLEnabled false, so Grove refuses the sets that enabled=true enrols; make them agree"))
		case given.Enabled != nil:
			c.Warn(other.field.Errorf("has Grove's autoMNNVLEnabled %t, and the setting enabled=%t wins here; make them agree", other.on, s.enabled))
		default:
			c.Fail(other.field.Errorf("has Grove's autoMNNVLEnabled %t, and %s has it %t; make them agree, or set enabled",
				other.on, switches[0].field.Object(), s.enabled))
		}
	}
	return s
}

// warnOfDialect warns once for a package, at the first of its sets.
func (s site) warnOfDialect(c *function.Context, pkg *krm.Package, sets []*krm.Object) {
	warn := func(text string) {
		where := ""
		if name := workloadcluster.SiteOf(pkg); name != "" {
			where = " on site " + name
		}
		if len(sets) > 1 {
			where += " (with " + diag.Count(len(sets)-1, "more set") + ")"
		}
		c.Warn(sets[0].Errorf("is read in the %s dialect%s, %s", s.dialect.name, where, text))
	}
	if s.Dialect == "" {
		warn("as no dialect is stated; set dialect=auto, or dialect=group for Grove from v0.1.0-alpha.9, which ignores " + autoKey)
	}
	if s.OptIn && !s.dialect.grouped() {
		warn("where optIn has no effect, since Grove itself enrols every set that asks for GPUs; drop optIn, or set dialect=group")
	}
}

// refusal says why an opt-in cannot be met where the feature is off. It must not fail a blueprint that awaits its site,
// or Porch could never make the draft to inject the site into.
func (s site) refusal(wayOut string) (krm.Severity, string) {
	if s.awaited {
		return krm.Warning, "asks for multi-node NVLink, and the site is not known yet; inject its WorkloadCluster, or set enabled"
	}
	return krm.Error, "asks for multi-node NVLink, which is not enabled on this site; set enabled=true if the site has it, or " + wayOut
}

// operatorSwitch is what one OperatorConfiguration says.
type operatorSwitch struct {
	on    bool
	field krm.Field
}

// operatorSwitches reads the package's OperatorConfigurations, bare or in the ConfigMap that Grove's chart renders.
func operatorSwitches(c *function.Context, pkg *krm.Package) []operatorSwitch {
	configuration := krm.Type{APIVersion: "operator.config.grove.io/v1alpha1", Kind: "OperatorConfiguration"}
	switchOf := func(o *krm.Object) krm.Field { return o.Get("network", "autoMNNVLEnabled") }
	var switches []operatorSwitch
	for _, o := range pkg.Of(configuration) {
		switches = append(switches, operatorSwitch{switchOf(o).Bool(), switchOf(o)})
	}
	for _, o := range pkg.Of(krm.ConfigMap()) {
		field := o.Get("data", "config.yaml")
		if !field.IsString() || !strings.Contains(field.Text(), configuration.Group()+"/") {
			continue
		}
		documents, err := krm.Parse("", []byte(field.Text()))
		for _, document := range documents {
			if document.Is(configuration) {
				switches = append(switches, operatorSwitch{switchOf(document).Bool(), field})
				err = cmp.Or(err, document.Err())
			}
		}
		if err != nil {
			c.Fail(field.Errorf("does not hold a usable OperatorConfiguration: %v", err))
		}
	}
	return switches
}

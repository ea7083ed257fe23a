package nodelinks

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// Name is that of the function, of its site settings, and of the package that fleet generates.
const Name = "node-network"

// The values of the setting output.
const (
	NMState  = "nmstate"
	External = "external"
	None     = "none"
)

// Settings holds the settings of node-network.
type Settings struct {
	Output       string `key:"output" site:"true" enum:"nmstate|external|none" default:"nmstate" help:"Write a NodeNetworkConfigurationPolicy, or write nothing. With external, you make the interfaces that show lists"`
	NodeSelector string `key:"nodeSelector" site:"true" help:"The labels of the nodes that get the interfaces, as in node-role.kubernetes.io/worker=,nic=x710. Without it, all nodes do"`
}

// Set takes in one site setting. A nodeSelector that was written as a map comes as one key for each label.
func (s *Settings) Set(key, value string) error {
	label, isLabel := strings.CutPrefix(key, "nodeSelector.")
	switch {
	case isLabel:
		s.NodeSelector = strings.TrimPrefix(s.NodeSelector+","+label+"="+value, ",")
	case key == "nodeSelector":
		s.NodeSelector = value
	case key != "output":
		return fmt.Errorf("%s has no site setting %s; use output or nodeSelector", Name, key)
	case value == NMState || value == External || value == None:
		s.Output = value
	default:
		return fmt.Errorf("%s.output is %q; use %s, %s or %s", Name, value, NMState, External, None)
	}
	return nil
}

// Selector returns the labels of the setting nodeSelector.
func (s Settings) Selector() (map[string]string, error) {
	selector, err := labels.ConvertSelectorToLabelsMap(s.NodeSelector)
	if err != nil {
		return nil, fmt.Errorf("the setting %s.nodeSelector is %q; write labels as key=value, with commas between them: %w", Name, s.NodeSelector, err)
	}
	return selector, nil
}

// IsOn reports whether a package's site has asked for its nodes' interfaces to be made from its NADs.
func IsOn(pkg *krm.Package) bool {
	output, given := function.SiteSettingsOf(pkg, Name)["output"]
	return given && (output.Text() == NMState || output.Text() == External)
}

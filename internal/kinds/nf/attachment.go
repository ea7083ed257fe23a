package nf

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/internal/kinds/workloadcluster"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// NetworksPrefix starts the site settings networks.<network>.<key>, by which an Override's networks reach a package.
const NetworksPrefix = "networks"

// The keys that say how a site is attached to a network.
const (
	cniKey      = "cni"
	masterKey   = "master"
	resourceKey = "resourceName"
	mtuKey      = "mtu"
	familiesKey = "ipFamilyPolicy"
)

// AttachmentKeys returns the keys that an Override's networks may give a network.
func AttachmentKeys() []string { return []string{cniKey, masterKey, resourceKey, mtuKey, familiesKey} }

// CheckAttachment records the fault of one key's value in an Override's networks.
func CheckAttachment(key string, value krm.Field) {
	switch key {
	case cniKey:
		if value.Text() == "" {
			value.Failf("is empty; name a CNI plugin, such as macvlan")
		}
	case masterKey:
		workloadcluster.ReadMaster(value)
	case resourceKey:
		readResource(value)
	case mtuKey:
		readMTU(value)
	case familiesKey:
		readFamilies(value)
	}
}

// siteNetworks holds the site settings of a package for its networks, by <network>.<key>.
type siteNetworks map[string]krm.Field

// checkKeys records a fault for each mistyped setting of a network.
func (s siteNetworks) checkKeys(network string) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		key, ours := strings.CutPrefix(name, network+".")
		if ours && !strings.Contains(key, ".") && !slices.Contains(AttachmentKeys(), key) {
			s[name].Failf("is not a setting of a network; the keys are %s", strings.Join(AttachmentKeys(), ", "))
		}
	}
}

// or returns the site's setting for a network, or else the Interface's own field.
func (s siteNetworks) or(network, key string, own krm.Field) krm.Field {
	if field, given := s[network+"."+key]; given {
		return field
	}
	return own
}

func readResource(field krm.Field) string {
	name := field.Text()
	if name != "" && (!strings.Contains(name, "/") || len(content.IsLabelKey(name)) > 0) {
		field.Failf("%q is not the name of a device plugin's resource; write one such as intel.com/ran", name)
	}
	return name
}

func readMTU(field krm.Field) int {
	if field.Text() == "" {
		return 0
	}
	mtu := field.Int()
	if mtu < cni.LeastMTU || mtu > cni.GreatestMTU {
		field.Failf("is %s; use a number of bytes from %d to %d, such as 9000", field.Text(), cni.LeastMTU, cni.GreatestMTU)
	}
	return mtu
}

func readFamilies(policy krm.Field) []string {
	// Nephio's CRD spells these with a hyphen, and its code without.
	switch strings.ReplaceAll(policy.Text(), "-", "") {
	case "", "ipv4only":
		return []string{"ipv4"}
	case "ipv6only":
		return []string{"ipv6"}
	case "dualstack":
		return []string{"ipv4", "ipv6"}
	case "none":
	default:
		policy.Failf("is %q; use ipv4-only, ipv6-only, dual-stack or none", policy.Text())
	}
	return nil
}

// UsesNAT reports whether a package's site setting nad.nat says that its pools are hidden behind NAT.
func UsesNAT(pkg *krm.Package) bool {
	setting, given := function.SiteSettingsOf(pkg, "nad")["nat"]
	if !given {
		return false
	}
	nat, _ := strconv.ParseBool(setting.Text()) // nad reports a value that is neither true nor false.
	return nat
}

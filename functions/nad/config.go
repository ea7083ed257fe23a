package nad

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/functions/internal/nephioapi"
	"github.com/specialize/specialize/functions/internal/parse"
	"github.com/specialize/specialize/functions/internal/requirements"
	"github.com/specialize/specialize/lib/krm"
)

// The CNI configuration. The order of the fields is Nephio's, so that moving over changes no NAD.
type (
	config struct {
		CNIVersion string   `json:"cniVersion"`
		Plugins    []plugin `json:"plugins"`
	}
	plugin struct {
		Type         string       `json:"type"`
		Capabilities capabilities `json:"capabilities"`
		Master       string       `json:"master,omitempty"`
		VLANID       int          `json:"vlanId,omitempty"`
		Mode         string       `json:"mode,omitempty"`
		IPAM         ipam         `json:"ipam"`
		Bridge       string       `json:"bridge,omitempty"`
		Name         string       `json:"name,omitempty"`
	}
	capabilities struct {
		IPs bool `json:"ips,omitempty"`
		MAC bool `json:"mac,omitempty"`
	}
	ipam struct {
		Type      string    `json:"type,omitempty"`
		Addresses []address `json:"addresses,omitempty"`
		Routes    []route   `json:"routes,omitempty"`
	}
	address struct {
		Address string `json:"address"`
		Gateway string `json:"gateway,omitempty"`
	}
	route struct {
		Destination string `json:"dst"`
		Gateway     string `json:"gw"`
	}
)

// configOf returns spec.config for an Interface with answered claims. prefixes is those of its network.
func configOf(a requirements.Attachment, master string, claims []*krm.Object, prefixes []string) string {
	main, vlan := plugin{Type: a.CNI, IPAM: ipamOf(claims, prefixes)}, 0
	for _, claim := range claims {
		if id := claim.Get("status", "vlanID"); nephioapi.VLANClaim.Is(claim) {
			if vlan = id.Int(); vlan == 0 {
				id.Failf("is missing although the claim's condition is True; run `specialize vlan`")
			}
		}
	}
	var more []plugin
	switch a.CNI {
	case "vlan":
		main.Master, main.VLANID = master, vlan
	case "bridge":
		main.Bridge = "cni" + strconv.Itoa(vlan)
		main.Name = main.Bridge
	default:
		main.Capabilities.IPs, main.Master, main.Mode = true, master, "bridge"
		if vlan != 0 {
			main.Master += "." + strconv.Itoa(vlan)
		}
		if a.CNI == "ipvlan" {
			main.Mode = "l2"
		}
		if a.CNI == "macvlan" {
			more = []plugin{{Type: "tuning", Capabilities: capabilities{MAC: true}}}
		}
	}
	text, _ := json.Marshal(config{CNIVersion: "0.3.1", Plugins: append([]plugin{main}, more...)}) // these types cannot fail
	return string(text)
}

// ipamOf routes every prefix of the network through the gateway of its family. With no address it is empty, which CNI
// plugins take for layer 2 only.
func ipamOf(claims []*krm.Object, prefixes []string) ipam {
	var result ipam
	for _, claim := range claims {
		if !nephioapi.IPClaim.Is(claim) {
			continue
		}
		status := claim.Get("status")
		own := parse.Field(status.Get("prefix"), parse.Prefix)
		if status.Get("prefix").Text() == "" {
			status.Get("prefix").Failf("is missing although the claim's condition is True; run `specialize ipam`")
		}
		a := address{status.Get("prefix").Text(), status.Get("gateway").Text()}
		result.Type, result.Addresses = "static", append(result.Addresses, a)
		for _, prefix := range prefixes {
			if a.Gateway != "" && strings.Contains(prefix, ":") == own.Addr().Is6() {
				result.Routes = append(result.Routes, route{prefix, a.Gateway})
			}
		}
	}
	slices.SortFunc(result.Addresses, func(a, b address) int { return strings.Compare(a.Address, b.Address) })
	slices.SortFunc(result.Routes, func(a, b route) int {
		return cmp.Or(strings.Compare(a.Destination, b.Destination), strings.Compare(a.Gateway, b.Gateway))
	})
	result.Addresses, result.Routes = slices.Compact(result.Addresses), slices.Compact(result.Routes)
	return result
}

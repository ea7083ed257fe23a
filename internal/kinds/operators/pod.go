package operators

import (
	"encoding/json"
	"net/netip"
	"slices"

	"github.com/specialize/specialize/internal/kinds/nf"
	"github.com/specialize/specialize/internal/ledger"
)

// NetworksKey is the pod annotation in which Multus finds a pod's attachments.
const NetworksKey = "k8s.v1.cni.cncf.io/networks"

// Attachment is an entry of that annotation.
type Attachment struct {
	Interface string   `json:"interface"`
	IPs       []string `json:"ips"`
	Gateways  []string `json:"gateways"`
}

// ReadAttachments reads the annotation. Its short form, a list of names, has no addresses and gives nil.
func ReadAttachments(annotation string) []Attachment {
	var attachments []Attachment
	if json.Unmarshal([]byte(annotation), &attachments) != nil {
		return nil
	}
	return attachments
}

// Address reads an address that may have a prefix length. It is invalid if the text is no address.
func Address(text string) netip.Addr {
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return prefix.Addr()
	}
	address, _ := netip.ParseAddr(text)
	return address
}

// ComparePod returns where a pod's attachments differ from its NFDeployment's interfaces. An operator that is not known
// may attach what it likes, so only the interfaces that both have are compared.
func (op Operator) ComparePod(deployment nf.Deployment, attachments []Attachment) []Difference {
	want, have := Facts{}, Facts{}
	for _, a := range attachments {
		known := slices.ContainsFunc(deployment.Interfaces, func(i nf.Interface) bool { return i.Name == a.Interface })
		if !known && !slices.Contains(op.attaches, a.Interface) {
			continue
		}
		for _, text := range a.IPs {
			address := Address(text)
			own := valueOf(deployment, a.Interface, address.Is6())
			subject := addressOf(a.Interface)
			if address.Is6() {
				subject = "the IPv6 address of " + a.Interface
			}
			have[subject] = text
			if prefix, err := netip.ParsePrefix(text); err == nil {
				have[subject], want[subject] = prefix.String(), textOf(own.Prefix)
			} else if address.IsValid() {
				have[subject], want[subject] = address.String(), textOf(own.Prefix.Addr())
			}
		}
		if gateway := valueOf(deployment, a.Interface, false).Gateway; gateway.IsValid() && len(a.Gateways) > 0 && Address(a.Gateways[0]).Is4() {
			have[gatewayOf(a.Interface)], want[gatewayOf(a.Interface)] = a.Gateways[0], gateway.String()
		}
	}
	for _, name := range op.attaches {
		if _, compared := have[addressOf(name)]; !compared {
			want[addressOf(name)] = textOf(valueOf(deployment, name, false).Prefix)
		}
	}
	return want.Compare(have)
}

func addressOf(name string) string { return "the address of " + name }
func gatewayOf(name string) string { return "the gateway of " + name }

// valueOf returns an interface's address in one family, which is invalid if it has none.
func valueOf(deployment nf.Deployment, name string, ipv6 bool) ledger.Value {
	for _, i := range deployment.Interfaces {
		for _, value := range i.Addresses {
			if i.Name == name && value.Prefix.Addr().Is6() == ipv6 {
				return value
			}
		}
	}
	return ledger.Value{}
}

func textOf[T interface {
	IsValid() bool
	String() string
}](value T) string {
	if !value.IsValid() {
		return ""
	}
	return value.String()
}

package operators

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/specialize/specialize/internal/kinds/nf"
)

func ipv4Of(deployment nf.Deployment, name string) string {
	return textOf(valueOf(deployment, name, false).Prefix.Addr())
}

func poolOf(dataNetwork string) string { return "the pool of " + dataNetwork }

// firstPools returns the first pool of each data network behind n6, since the operator uses no other.
func firstPools(deployment nf.Deployment) map[string]string {
	pools := map[string]string{}
	for _, pool := range deployment.Pools {
		behindN6 := slices.ContainsFunc(deployment.Interfaces, func(i nf.Interface) bool { return i.Name == "n6" && i.Network == pool.Network })
		if behindN6 && pools[pool.DataNetwork] == "" {
			pools[pool.DataNetwork] = pool.Prefix.String()
		}
	}
	return pools
}

func decode[T any](data map[string]string, file string) (config T, err error) {
	if data[file] == "" {
		return config, fmt.Errorf("it has no %s", file)
	}
	if yaml.Unmarshal([]byte(data[file]), &config) != nil {
		return config, fmt.Errorf("its %s is not in the operator's format", file)
	}
	return config, nil
}

// Configured returns the addresses and pools in the data of a ConfigMap that the operator wrote, and nil for any other.
func Configured(data map[string]string) []netip.Prefix {
	var values []netip.Prefix
	for _, read := range []func(map[string]string) (Facts, error){readAMF, readSMF, readUPF} {
		facts, _ := read(data) // it is the config of one function at most
		for _, fact := range facts {
			for text := range strings.SplitSeq(fact, ", ") {
				if pool, err := netip.ParsePrefix(text); err == nil {
					values = append(values, pool)
				} else if address := Address(text); address.IsValid() {
					values = append(values, netip.PrefixFrom(address, address.BitLen()))
				}
			}
		}
	}
	slices.SortFunc(values, netip.Prefix.Compare)
	return slices.Compact(values)
}

func wantAMF(deployment nf.Deployment, _ []nf.Deployment) Facts {
	return Facts{addressOf("n2"): ipv4Of(deployment, "n2")}
}

func readAMF(data map[string]string) (Facts, error) {
	file, err := decode[struct {
		Configuration struct {
			Addresses []string `yaml:"ngapIpList"`
		}
	}](data, "amfcfg.yaml")
	return Facts{addressOf("n2"): strings.Join(file.Configuration.Addresses, ", ")}, err
}

func wantUPF(deployment nf.Deployment, _ []nf.Deployment) Facts {
	facts := Facts{addressOf("n3"): ipv4Of(deployment, "n3"), addressOf("n4"): ipv4Of(deployment, "n4")}
	for dataNetwork, pool := range firstPools(deployment) {
		facts[poolOf(dataNetwork)] = pool
		facts[gatewayOf("n6")] = textOf(valueOf(deployment, "n6", false).Gateway) // only a pool gets a route
	}
	return facts
}

func readUPF(data map[string]string) (Facts, error) {
	type endpoint struct{ Addr string }
	file, err := decode[struct {
		PFCP endpoint
		GTPU struct {
			Interfaces []endpoint `yaml:"ifList"`
		}
		DataNetworks []struct{ DNN, CIDR string } `yaml:"dnnList"`
	}](data, "upfcfg.yaml")
	facts := Facts{addressOf("n4"): file.PFCP.Addr}
	for _, i := range file.GTPU.Interfaces {
		facts[addressOf("n3")] = i.Addr
	}
	for _, dataNetwork := range file.DataNetworks {
		facts[poolOf(dataNetwork.DNN)] = dataNetwork.CIDR
	}
	if route := regexp.MustCompile(`default via (\S+)`).FindStringSubmatch(data["wrapper.sh"]); route != nil {
		facts[gatewayOf("n6")] = route[1]
	}
	return facts, err
}

func ofPeer(peer, subject string) string { return subject + " of the peer " + peer }

func wantSMF(deployment nf.Deployment, peers []nf.Deployment) Facts {
	facts := Facts{addressOf("n4"): ipv4Of(deployment, "n4")}
	for _, upf := range peers {
		for _, name := range []string{"n3", "n4"} {
			facts[ofPeer(upf.Name, addressOf(name))] = ipv4Of(upf, name)
		}
		for dataNetwork, pool := range firstPools(upf) {
			facts[ofPeer(upf.Name, poolOf(dataNetwork))] = pool
		}
	}
	return facts
}

// upNode is a UPF, or a gNB, in an SMF's config.
type upNode struct {
	NodeID     string `yaml:"nodeID"`
	Interfaces []struct{ Endpoints []string }
	Slices     []struct {
		DataNetworks []struct {
			DNN   string
			Pools []struct{ CIDR string }
		} `yaml:"dnnUpfInfoList"`
	} `yaml:"sNssaiUpfInfos"`
}

func readSMF(data map[string]string) (Facts, error) {
	file, err := decode[struct {
		Configuration struct {
			PFCP      struct{ Addr string }
			UserPlane struct {
				Nodes map[string]upNode `yaml:"upNodes"`
			} `yaml:"userplaneInformation"`
		}
	}](data, "smfcfg.yaml")
	facts := Facts{addressOf("n4"): file.Configuration.PFCP.Addr}
	for name, node := range file.Configuration.UserPlane.Nodes {
		facts[ofPeer(name, addressOf("n4"))] = node.NodeID
		for _, i := range node.Interfaces {
			facts[ofPeer(name, addressOf("n3"))] = strings.Join(i.Endpoints, ", ")
		}
		for _, slice := range node.Slices {
			for _, dataNetwork := range slice.DataNetworks {
				for _, pool := range dataNetwork.Pools {
					facts[ofPeer(name, poolOf(dataNetwork.DNN))] = pool.CIDR
				}
			}
		}
	}
	return facts, err
}

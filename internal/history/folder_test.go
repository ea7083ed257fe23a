package history

import (
	"cmp"
	"io/fs"
	"maps"
	"net/netip"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go4.org/netipx"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// value is an address, a pool or a VLAN that a deployed package runs on.
type value struct {
	// owner is <cluster>/<package>, and label the interface or the data network.
	owner, label string
	// text is as the package shows it. prefix is a single address or a pool, and is zero for a VLAN.
	text   string
	prefix netip.Prefix
	vlan   int
}

func (v value) cluster() string {
	cluster, _, _ := strings.Cut(v.owner, "/")
	return cluster
}

// packagesIn returns the <cluster>/<package> of each generated package.
func packagesIn(files folder) map[string]bool {
	packages := map[string]bool{}
	for name := range files {
		if dir, ok := strings.CutSuffix(name, "/Kptfile"); ok && strings.HasPrefix(dir, "sites/") {
			packages[strings.TrimPrefix(dir, "sites/")] = true
		}
	}
	return packages
}

// valuesOfProbe returns what the ConfigMap of probeApp holds.
func valuesOfProbe(name, text string) []value {
	var config struct{ Data map[string]string }
	must(yaml.Unmarshal([]byte(text), &config))
	owner := strings.TrimPrefix(path.Dir(path.Dir(name)), "sites/")
	address, pool := netip.MustParsePrefix(config.Data["probeAddress"]), netip.MustParsePrefix(config.Data["pool"])
	vlan, err := strconv.Atoi(config.Data["vlan"])
	must(err)
	return []value{
		{owner: owner, label: "test", text: address.String(), prefix: netip.PrefixFrom(address.Addr(), address.Addr().BitLen())},
		{owner: owner, label: "test VLAN", text: "VLAN " + config.Data["vlan"], vlan: vlan},
		{owner: owner, label: "pool", text: pool.String(), prefix: pool},
	}
}

// valuesIn returns what the NFDeployments and the App under sites/ run on.
func valuesIn(files folder) []value {
	var values []value
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(name, "sites/") && strings.Contains(files[name], "probeAddress:") {
			values = append(values, valuesOfProbe(name, files[name])...)
		}
		if !strings.HasPrefix(name, "sites/") || !strings.Contains(files[name], "\nkind: NFDeployment\n") {
			continue
		}
		var nf struct {
			Spec struct {
				Interfaces []struct {
					Name string
					IPv4 struct{ Address string }
					VLAN int `yaml:"vlanID"`
				}
				Instances []struct {
					DataNetworks []struct {
						Name string
						Pool []struct{ Prefix string }
					} `yaml:"dataNetworks"`
				} `yaml:"networkInstances"`
			}
		}
		must(yaml.Unmarshal([]byte(files[name]), &nf))
		owner := strings.TrimPrefix(path.Dir(name), "sites/")
		for _, i := range nf.Spec.Interfaces {
			address := netip.MustParsePrefix(i.IPv4.Address).Addr()
			values = append(values, value{owner: owner, label: i.Name, text: i.IPv4.Address, prefix: netip.PrefixFrom(address, address.BitLen())},
				value{owner: owner, label: i.Name + " VLAN", text: "VLAN " + strconv.Itoa(i.VLAN), vlan: i.VLAN})
		}
		for _, instance := range nf.Spec.Instances {
			for _, dataNetwork := range instance.DataNetworks {
				pool := dataNetwork.Pool[0].Prefix
				values = append(values, value{owner: owner, label: "pool", text: pool, prefix: netip.MustParsePrefix(pool)})
			}
		}
	}
	return values
}

var (
	plannedPrefix = regexp.MustCompile(`(?m)^ +(\d+\.\d+\.\d+\.\d+)(/\d+)?:( \{|\n +(holder|retired):)`)
	plannedVLAN   = regexp.MustCompile(`(?m)^ +"(\d+)": \{`)
)

// plannedIn returns the addresses that some plan keeps for a holder, live or retired.
func plannedIn(files folder) *netipx.IPSet {
	var kept netipx.IPSetBuilder
	for name, text := range files {
		if !strings.HasPrefix(name, "plans/") {
			continue
		}
		for _, match := range plannedPrefix.FindAllStringSubmatch(text, -1) {
			kept.AddPrefix(netip.MustParsePrefix(match[1] + cmp.Or(match[2], "/32")))
		}
	}
	set, err := kept.IPSet()
	must(err)
	return set
}

func hasVLAN(plan string, id int) bool {
	return slices.ContainsFunc(plannedVLAN.FindAllStringSubmatch(plan, -1), func(match []string) bool { return match[1] == strconv.Itoa(id) })
}

// folder is the text of each file by its path.
type folder map[string]string

func readFolder(dir string) folder {
	files := folder{}
	must(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

// writeOver makes dir, which holds old, hold the files. Like git, it leaves no empty folder.
func (files folder) writeOver(dir string, old folder) {
	for name, text := range files {
		if had, ok := old[name]; !ok || had != text {
			must(os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o777))
			must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
		}
	}
	for name := range old {
		if _, kept := files[name]; kept {
			continue
		}
		for name != "." && os.Remove(filepath.Join(dir, name)) == nil {
			name = path.Dir(name)
		}
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

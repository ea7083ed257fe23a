package history

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

const (
	ownMark      = "# somebody's own"
	legacyFile   = "plans/legacy.yaml"
	legacySubnet = "10.4.5.0/24"
)

// draft is a change that somebody is making: edited files, and the one-off settings that they mean to give.
type draft struct {
	*rand.Rand
	files    folder
	settings map[string]string
	pinned   []netip.Prefix
}

// edits is what people do to a fleet. Each does nothing where it does not apply.
var edits = map[string]func(*draft){
	"add a site": (*draft).addSite, "add another site": (*draft).addSite, "remove a site": (*draft).removeSite,
	"mistype a label": (*draft).mistypeLabel, "mend the labels": (*draft).mendLabels, "mistype a selector": (*draft).mistypeSelector,
	"rename a site": (*draft).renameSite, "rename an instance": (*draft).renameInstance, "rename a network": (*draft).renameNetwork,
	"resize the pools": (*draft).resizePools, "pin an address": (*draft).pinAddress, "renumber a subnet": (*draft).renumberSubnet,
	"renumber a VLAN": (*draft).renumberVLAN, "delete a plan": (*draft).deletePlan, "reclaim": (*draft).reclaim,
	"rename the App": (*draft).renameApp, "switch the App off on a site": (*draft).switchApp,
	"override": (*draft).override, "ignore files": (*draft).ignore, "add a file of one's own": (*draft).addOwnFile,
}

func pick[T any](d *draft, choices ...T) T { return choices[d.IntN(len(choices))] }

// set gives a setting, but sometimes forgets or mistypes it.
func (d *draft) set(key, value string) {
	switch d.IntN(6) {
	case 0:
		return
	case 1:
		value += "x"
	}
	d.settings[key] = strings.TrimPrefix(d.settings[key]+","+value, ",")
}

// site returns one of the edge sites, or "".
func (d *draft) site() string {
	sites := []string{}
	for _, name := range slices.Sorted(maps.Keys(d.files)) {
		if site, ok := strings.CutPrefix(name, "clusters/"); ok && site != "regional.yaml" {
			sites = append(sites, strings.TrimSuffix(site, ".yaml"))
		}
	}
	if len(sites) == 0 {
		return ""
	}
	return pick(d, sites...)
}

// newSite returns a name that no cluster has now. It may have had it before.
func (d *draft) newSite() string {
	name := pick(d, "airport", "dock", "edge01", "edge02", "harbour", "observed", "zoo")
	if d.files["clusters/"+name+".yaml"] != "" {
		return ""
	}
	return name
}

func clusterFile(name, tier string) string {
	return fmt.Sprintf("apiVersion: infra.nephio.org/v1alpha1\nkind: WorkloadCluster\nmetadata: {name: %s, labels: {tier: %s}}\n"+
		"spec: {clusterName: %[1]s, cnis: [macvlan, ipvlan], masterInterface: eth1}\n", name, tier)
}

// replace edits a file with a regular expression, and returns the groups of the first match.
func (d *draft) replace(file, pattern, replacement string) []string {
	re := regexp.MustCompile(pattern)
	match := re.FindStringSubmatch(d.files[file])
	if match != nil {
		d.files[file] = re.ReplaceAllString(d.files[file], replacement)
	}
	return match
}

func (d *draft) addSite() {
	if name := d.newSite(); name != "" {
		d.files["clusters/"+name+".yaml"] = clusterFile(name, "edge")
	}
}

func (d *draft) removeSite() {
	if site := d.site(); site != "" {
		delete(d.files, "clusters/"+site+".yaml")
		d.set("prune", pick(d, site, site+"/log-agent", "true"))
		if d.IntN(5) == 0 && !strings.Contains(d.files["plans/"+site+".yaml"], "retired") {
			delete(d.files, "plans/"+site+".yaml")
		}
	}
}

func (d *draft) mistypeLabel() { d.replace("clusters/"+d.site()+".yaml", "tier: edge", "tier: egde") }

func (d *draft) mendLabels() {
	for name := range d.files {
		if strings.HasPrefix(name, "clusters/") || name == "topology.yaml" {
			d.replace(name, "tier: egde", "tier: edge")
		}
	}
}

func (d *draft) mistypeSelector() {
	if d.IntN(2) == 0 {
		d.replace("topology.yaml", "tier: edge", "tier: egde")
	} else {
		d.replace("addons.yaml", `repositorySelector: .*`, pick(d, "repositorySelector: {}", "repositorySelector: {matchLabels: {tier: core}}"))
	}
}

func (d *draft) renameSite() {
	from, to := d.site(), d.newSite()
	if from == "" || to == "" {
		return
	}
	d.files["clusters/"+to+".yaml"] = strings.ReplaceAll(d.files["clusters/"+from+".yaml"], "ame: "+from+",", "ame: "+to+",")
	delete(d.files, "clusters/"+from+".yaml")
	d.set("rename", from+":"+to)
}

func (d *draft) renameInstance() {
	to := pick(d, "amf", "amf2", "amf3")
	if match := d.replace("topology.yaml", `- name: (amf\d?)\n`, "- name: "+to+"\n"); match[1] != to {
		d.set("rename", pick(d, "", "regional/")+match[1]+":"+to)
	}
}

func (d *draft) renameNetwork() {
	to := pick(d, "control", "ctl")
	from := regexp.MustCompile(`name: (control|ctl)\n`).FindStringSubmatch(d.files["networks.yaml"])[1]
	for name := range d.files {
		if name == "networks.yaml" || strings.HasPrefix(name, "blueprints/") {
			d.replace(name, `(?m)name: (control|ctl)(}|$)`, "name: "+to+"$2")
		}
	}
	d.replace("apps.yaml", `network: (control|ctl)}`, "network: "+to+"}")
	if from != to {
		d.set("renameNetwork", from+":"+to)
	}
}

func (d *draft) renameApp() {
	to := pick(d, "probe", "probe2")
	if match := d.replace("apps.yaml", `(?m)^metadata: \{name: (probe2?)\}`, "metadata: {name: "+to+"}"); match[1] != to {
		d.replace("off.yaml", `packages: .*`, "packages: ["+to+"]")
		d.set("rename", match[1]+":"+to)
	}
}

// switchApp keeps the App off a site, or lets it return to the one that it was kept off.
func (d *draft) switchApp() {
	if d.files["off.yaml"] != "" {
		delete(d.files, "off.yaml")
		return
	}
	site, name := d.site(), regexp.MustCompile(`probe2?`).FindString(d.files["apps.yaml"])
	d.files["off.yaml"] = fmt.Sprintf("apiVersion: specialize.krm/v1alpha1\nkind: Override\nmetadata: {name: keep-off}\n"+
		"spec:\n  enabled: false\n  clusters: [%s]\n  packages: [%s]\n", site, name)
	d.set("prune", site+"/"+name)
}

func (d *draft) resizePools() {
	d.replace("apps.yaml", `prefixLength: \d+`, fmt.Sprint("prefixLength: ", pick(d, 23, 24, 24, 25)))
	d.replace("blueprints/upf/requirements.yaml", `prefixLength: \d+`, fmt.Sprint("prefixLength: ", pick(d, 15, 16, 19, 20, 21, 23)))
}

func (d *draft) pinAddress() {
	host := 2 + d.IntN(5)
	pattern := fmt.Sprintf(`(10\.\d+\.\d+)\.\d+(: \{holder: upf/%s\})`, pick(d, "n3", "n4", "n6"))
	if match := d.replace("plans/"+d.site()+".yaml", pattern, fmt.Sprintf("$1.%d$2", host)); match != nil {
		d.pinned = append(d.pinned, netip.MustParsePrefix(fmt.Sprintf("%s.%d/32", match[1], host)))
	}
}

func (d *draft) renumberSubnet() {
	file, to := "plans/"+d.site()+".yaml", fmt.Sprintf("10.3.%d.", d.IntN(9))
	match := regexp.MustCompile(`(10\.3\.\d+\.)\d+: \{holder: upf/n3\}`).FindStringSubmatch(d.files[file])
	if match != nil {
		d.files[file] = strings.ReplaceAll(d.files[file], match[1], to)
		d.pinned = append(d.pinned, netip.MustParsePrefix(to+"0/24"))
	}
}

func (d *draft) renumberVLAN() {
	d.replace("plans/"+d.site()+".yaml", `"\d+"(: \{network: ran\})`, fmt.Sprintf(`"%d"$1`, 30+d.IntN(200)))
}

// deletePlan loses the plan of a site that has nothing retired. No run can know what else a lost plan held.
func (d *draft) deletePlan() {
	if file := "plans/" + d.site() + ".yaml"; !strings.Contains(d.files[file], "retired") {
		delete(d.files, file)
	}
}

func (d *draft) reclaim() { d.set("reclaim", pick(d, "true", "airport", "dock/upf", "edge01", "zoo")) }

func (d *draft) override() {
	spec := pick(d, "values: {logLevel: warn}", "values: {interface.networks: {n4: internet}}",
		"patches: [{target: {kind: DataNetwork}, patch: '[{op: replace, path: /spec/pools/0/prefixLength, value: 22}]'}]", "")
	d.files["override.yaml"] = fmt.Sprintf("apiVersion: specialize.krm/v1alpha1\nkind: Override\nmetadata: {name: some}\n"+
		"spec:\n  clusterSelector: {matchLabels: {tier: edge}}\n  packages: [upf]\n  priority: 1\n  %s\n", spec)
}

func (d *draft) ignore() {
	d.files[".krmignore"] = pick(d, "", "observed/\n", "legacy*\n", "dock*\n", "zoo/\n", "sites/\n", "plans/\n", "namespaces.yaml\n", "*.md\n")
}

func (d *draft) addOwnFile() {
	name := "sites/" + cmp.Or(d.newSite(), "regional") + "/" + pick(d, "namespaces.yaml", "mine.yaml", "upf/upf.yaml")
	if d.files[name] == "" {
		d.files[name] = ownMark + "\napiVersion: v1\nkind: Namespace\nmetadata: {name: mine}\n"
	}
}

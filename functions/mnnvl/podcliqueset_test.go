package mnnvl_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions/mnnvl"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const on, off, enrolled = `KEY: "ON"`, `KEY: "OFF"`, "KEY=ON"

func TestANewPodCliqueSetGetsItsDomains(t *testing.T) {
	const autos = "auto boolean"
	scalingGroup := func(annotations string) string {
		return "podCliqueScalingGroups: [{name: sg, cliqueNames: [a, b], annotations: {" + annotations + "}}]"
	}
	name53 := strings.Repeat("n", 53)
	runRows(t, []row{
		{name: "1 no key", dialects: autos, input: with(), want: enrolled},
		{name: "1 a group alone does not enrol", dialects: autos, input: with(group("a")), want: groupKey + "=a " + enrolled},
		{name: "2 requests", dialects: both, input: running(`{containers: [{resources: {requests: {nvidia.com/gpu: "1"}}}]}`), want: enrolled},
		{name: "2 init container", dialects: both, input: running(`{initContainers: [{resources: {limits: {nvidia.com/gpu: 1000m}}}]}`), want: enrolled},
		{name: "2 one clique of many", dialects: both, input: pcs{cliques: []string{clique("a", "", cpuPod), "null", clique("b", "", gpuPod)}}.String(), want: enrolled},
		{name: "3 zero", dialects: both, input: running(limits("nvidia.com/gpu: 0")), notes: "KEY|no container asks"},
		{name: "3 quoted zero", dialects: both, input: running(limits(`nvidia.com/gpu: "0"`))},
		{name: "3 zero milli", dialects: both, input: running(limits("nvidia.com/gpu: 0m"))},
		{name: "3 no GPU", dialects: both, input: running(cpuPod)},
		{name: "3 no cliques", dialects: both, input: pcs{cliques: []string{}}.String()},
		{name: "4 other resources", dialects: both, input: running(limits("amd.com/gpu: 1, nvidia.com/mig-1g.12gb: 1, nvidia.com/gpu.shared: 1"))},
		{name: "5 opted out", dialects: both, input: with(off)},
		{name: "5 and 16 opted out, feature off", dialects: both, input: with(off), settings: "enabled=false"},
		{name: "6 enrolled", dialects: both, input: with(on)},
		{name: "6 enrolled without GPUs", dialects: both, input: pcs{annotations: on, pod: cpuPod}.String()},
		{name: "7 feature off", dialects: both, input: with(), settings: "enabled=false", notes: "not enabled"},
		{name: "8 feature off", dialects: both, input: with(on), settings: "enabled=false", fails: "PodCliqueSet ml/serve|metadata.annotations[KEY]|not enabled"},
		{name: "8 without GPUs", dialects: both, input: pcs{annotations: on, pod: cpuPod}.String(), settings: "enabled=false", fails: "not enabled"},
		{name: "8 a group in auto", dialects: autos, input: with(group("a")), settings: "enabled=false", fails: groupKey + "|not enabled"},
		{name: "9 capital", dialects: autos, input: with(auto("Enabled")), fails: `"ON" or "OFF"`},
		{name: "9 yes", dialects: autos, input: with(auto("yes")), settings: "migrate=true", fails: `"ON" or "OFF"`},
		{name: "9 empty", dialects: autos, input: with(auto(`""`)), fails: `"ON" or "OFF"`},
		{name: "9 null", dialects: autos, input: with(auto("null")), fails: `"ON" or "OFF"`},
		{name: "10 quoted", dialects: "auto", input: with(auto(`"true"`)), fails: `write "enabled"|migrate`},
		{name: "10 bare", dialects: autos, input: with(auto("false")), fails: `write "OFF"|migrate`},
		{name: "10 the other way", dialects: "boolean", input: with(auto("enabled")), fails: `write "true"`},
		{name: "10 migrated", dialects: both, input: with(auto("true")), settings: "migrate=true", want: enrolled},
		{name: "10 migrated opt-out", dialects: "auto group", input: with(auto(`"false"`)), settings: "migrate=true", want: "KEY=OFF"},
		{name: "10 migrated, feature off", dialects: both, input: with(auto("true")), settings: "migrate=true enabled=false", fails: "not enabled"},
		{name: "11 opt-out and group", dialects: autos, input: with(off, group("a")), settings: "migrate=true", fails: groupKey + "|together"},
		{name: "11 on a clique", dialects: autos, input: pcs{annotations: off, cliques: []string{clique("a", off+", "+group("a"), gpuPod)}}.String(), fails: "cliques[0]|together"},
		{name: "12 none", dialects: autos, input: with(group("none")), fails: "enrol the set anyway|OFF"},
		{name: "12 migrated", dialects: autos, input: with(group("none")), settings: "migrate=true", want: "KEY=OFF"},
		{name: "13 default group", dialects: "group", input: with(), want: enrolled},
		{name: "13 the site's group", dialects: "group", input: with(), settings: "group=123", want: "KEY=123"},
		{name: "13 opt-in", dialects: "group", input: with(), settings: "optIn=true", notes: "only the sets that name a group"},
		{
			// Were a enrolled, its own channel would be an error.
			name: "14 the nearest decides", dialects: "group", settings: "gpusPerNode=16", warns: "cliques[1].spec.podSpec|8 of",
			input: pcs{annotations: group("a"), template: scalingGroup(off), cliques: []string{clique("a", "", channelPod), clique("b", group("b"), gpuPod)}}.String() + theirDomain,
		},
		{name: "15 on a clique", dialects: "group", input: pcs{cliques: []string{clique("a", off, gpuPod), clique("b", "", gpuPod)}}.String()},
		{name: "15 on a scaling group", dialects: "group", input: pcs{template: scalingGroup(on)}.String()},
		{name: "18 underscore", dialects: both, input: with(group("My_Group")), fails: "My_Group|not a group name"},
		{name: "18 empty", dialects: both, input: with(group(`""`)), fails: "not a group name"},
		{name: "18 long", dialects: both, input: with(group(strings.Repeat("g", 64))), fails: "not a group name"},
		{name: "18 a number", dialects: "group", input: with(group("7")), fails: "quotes"},
		{name: "19 no GPUs", dialects: "group", input: pcs{cliques: []string{clique("a", on, cpuPod)}}.String(), warns: "cliques[0].annotations|skips"},
		{name: "20 only auto", dialects: "group", input: with(auto("enabled")), fails: "ignores|mnnvl-group: default"},
		{name: "20 unknown", dialects: "group", input: with(auto("maybe")), settings: "migrate=true", fails: "ignores"},
		{name: "20 migrated", dialects: "group", input: with(auto("enabled")), settings: "migrate=true group=g", want: "KEY=g"},
		{name: "20 migrated opt-out", dialects: "group", input: with(auto("disabled")), settings: "migrate=true", want: "KEY=none"},
		{name: "20 both keys", dialects: "group", input: with(auto("enabled"), group("a"))},
		{name: "21 fits", dialects: "group", input: pcs{name: name53, replicas: 10}.String(), want: enrolled},
		{name: "21 too long", dialects: "group", input: pcs{name: name53, replicas: 11}.String(), fails: name53 + "-10-default|64 characters"},
		{name: "30 own channel", dialects: both, input: running(channelPod) + theirDomain, want: "KEY=OFF"},
		{name: "30 by class", dialects: both, want: "KEY=OFF", input: running(strings.ReplaceAll(channelPod, "their-channel", "devices")) +
			template("v1", "{name: c, exactly: {deviceClassName: compute-domain-default-channel.nvidia.com}}")},
		{name: "30 by name", dialects: both, input: running(strings.ReplaceAll(channelPod, "imex", "mnnvl-claim")), want: "KEY=OFF"},
		{name: "30 enrolled", dialects: both, input: pcs{annotations: on, pod: channelPod}.String() + theirDomain, fails: "clique worker|channel claim"},
		{name: "30 feature off", dialects: both, input: running(channelPod) + theirDomain, settings: "enabled=false"},
		{name: "31 stranded", dialects: both, input: running(limits("nvidia.com/gpu: 1")), settings: "gpusPerNode=4", want: enrolled, warns: "podSpec|1 of a node's 4|3 stranded"},
		{name: "31 containers add up", dialects: both, settings: "gpusPerNode=4", want: enrolled, input: running(
			`{initContainers: [{restartPolicy: Always, resources: {limits: {nvidia.com/gpu: 2}}}], containers: [{resources: {limits: {nvidia.com/gpu: 2}}}]}`)},
		{name: "31 init containers do not", dialects: both, settings: "gpusPerNode=4", want: enrolled, warns: "2 of", input: running(
			`{initContainers: [{resources: {limits: {nvidia.com/gpu: 2}}}], containers: [{resources: {limits: {nvidia.com/gpu: 2}, requests: {nvidia.com/gpu: 2}}}]}`)},
		{name: "32 words", dialects: both, input: running(limits("nvidia.com/gpu: lots")), fails: `limits[nvidia.com/gpu]|"lots"|not a quantity`},
		{name: "32 a vast exponent", dialects: both, input: running(limits(`nvidia.com/gpu: "1e-999999999"`)), fails: "not a quantity"},
		{name: "37 other kinds", dialects: both, input: strings.Replace(with(), "grove.io/v1alpha1", "example.com/v1", 1)},
		{name: "local-config", dialects: both, input: with(krm.LocalConfig + `: "true"`)},
		{name: "wrong shape", dialects: both, input: running("{containers: none}"), fails: "containers|must be a list"},
	})
}

func TestRow17OneErrorPerPlace(t *testing.T) {
	input := pcs{
		annotations: group("a"), cliques: []string{clique("w", group("c"), gpuPod)},
		template: "podCliqueScalingGroups: [{name: sg, annotations: {" + group("b") + "}}]",
	}
	_, results := krmtest.Filter(t, mnnvl.Function(), input.String(), "enabled=false", "dialect=group")
	assert.Equal(t, count(results, krm.Error), 3)
	for _, field := range []string{"metadata.annotations", "podCliqueScalingGroups[0].annotations", "cliques[0].annotations"} {
		krmtest.Has(t, results, krm.Error, field, "not enabled")
	}
}

func TestDRA(t *testing.T) {
	const nothing = "podSpec|only through DRA|inject nothing"
	const inline = "resourceClaimTemplates: [{name: devices, templateSpec: {spec: {devices: {requests: [" + gpuRequest + "]}}}}]\n    "
	class := func(name, resource string) string {
		return "---\n{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: " + name + "}, spec: {extendedResourceName: " + resource + "}}\n"
	}
	shared := func(template string) string { return pcs{pod: cpuPod, template: template}.String() }
	of := func(class string) string { return template("v1", "{name: d, exactly: {deviceClassName: "+class+"}}") }
	narrowed := func(request string) string {
		return running(strings.Replace(draPod, "{name: g}", "{name: g, request: "+request+"}", 1)) +
			template("v1", gpuRequest+", {name: nic, exactly: {deviceClassName: nic}}")
	}
	rows := []row{
		{name: "26 v1", input: running(draPod) + template("v1", gpuRequest), warns: nothing},
		{name: "26 v1beta2", input: running(draPod) + template("v1beta2", gpuRequest), warns: nothing},
		{name: "26 v1beta1", input: running(draPod) + template("v1beta1", "{name: gpu, deviceClassName: gpu.nvidia.com}"), warns: nothing},
		{name: "26 ResourceClaim", warns: nothing, input: running(strings.Replace(draPod, "TemplateName", "Name", 1)) +
			"---\n{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: devices}, spec: {devices: {requests: [" + gpuRequest + "]}}}\n"},
		{name: "26 narrowed to the GPU", input: narrowed("gpu"), warns: nothing},
		{name: "28 narrowed to the NIC", input: narrowed("nic")},
		{name: "26 the site's class", input: running(draPod) + of("h100"), settings: "deviceClasses=h100", warns: nothing},
		{name: "26 a class that answers to nvidia.com/gpu", input: running(draPod) + of("h100") + class("h100", "nvidia.com/gpu"), warns: nothing},
		{name: "26 implicit resource", input: running(limits("deviceclass.resource.kubernetes.io/gpu.nvidia.com: 1")), warns: nothing},
		{name: "26 named resource", input: running(limits("example.com/gpu: 1")) + class("gpu.nvidia.com", "example.com/gpu"), warns: nothing},
		{name: "26 shared inline", input: shared(inline+"resourceSharing: [{name: devices}]") + of("nic"), warns: nothing},
		{name: "26 shared external", input: shared("resourceSharing: [{name: devices}]") + of("gpu.nvidia.com"), warns: nothing},
		{name: "26 shared by a scaling group", warns: nothing,
			input: shared(inline + "podCliqueScalingGroups: [{name: sg, cliqueNames: [worker], resourceSharing: [{name: devices}]}]")},
		{name: "26 shared with a scaling group", warns: nothing, input: shared(inline +
			"resourceSharing: [{name: devices, filter: {childScalingGroupNames: [sg]}}]\n    podCliqueScalingGroups: [{name: sg, cliqueNames: [worker]}]")},
		{name: "26 shared with others", input: shared(inline + "resourceSharing: [{name: devices, filter: {childCliqueNames: [other]}}]")},
		{name: "26 enrolled by its author", input: pcs{annotations: on, pod: draPod}.String() + of("gpu.nvidia.com"), warns: nothing},
		{name: "26 opted out", input: pcs{annotations: off, pod: draPod}.String() + of("gpu.nvidia.com")},
		{name: "26 beside a plain clique", want: enrolled, warns: "cliques[0]|inject nothing",
			input: pcs{cliques: []string{clique("a", "", draPod), clique("b", "", gpuPod)}}.String() + of("gpu.nvidia.com")},
		{name: "26 wired beside a plain clique", want: "KEY=OFF",
			input: pcs{annotations: optIn, cliques: []string{clique("a", "", draPod), clique("b", "", gpuPod)}}.String() + of("gpu.nvidia.com")},
		{name: "26 not wired with two replicas", input: pcs{annotations: optIn, pod: draPod, replicas: 2}.String() + of("gpu.nvidia.com"),
			fails: "spec.replicas is 2", warns: nothing},
		{name: "26 nothing to wire", input: with(optIn), want: enrolled, notes: "not needed"},
		{name: "27 missing template", input: running(draPod), warns: `resourceClaimTemplateName|"devices"|not in the package`},
		{name: "27 another namespace", input: pcs{pod: draPod, namespace: "web"}.String() + of("gpu.nvidia.com"), warns: "not in the package"},
		{name: "27 shared from another namespace", input: shared("resourceSharing: [{name: devices, namespace: web}]") + of("gpu.nvidia.com"), warns: "not in the package"},
		{name: "28 NIC", input: running(draPod) + of("nic")},
		{name: "28 MIG", input: running(draPod) + of("mig.nvidia.com")},
		{name: "28 passthrough", input: running(draPod) + of("vfio.gpu.nvidia.com")},
		{name: "a claim that no container uses", input: running(strings.Replace(draPod, "[{name: g}]", "[]", 1)) + of("gpu.nvidia.com")},
		{name: "29 mixed", warns: "firstAvailable|mixes|PodCliqueSet ml/serve", input: running(draPod) +
			template("v1beta1", "{name: d, firstAvailable: [{name: a, deviceClassName: mig.nvidia.com}, {name: b, deviceClassName: gpu.nvidia.com}]}")},
	}
	for i := range rows {
		rows[i].dialects = both
	}
	runRows(t, rows)
}

func TestRealSamplesAreEnrolledOrPassThrough(t *testing.T) {
	// What each dialect adds to, or refuses in, the samples that ask for GPUs. All others pass through.
	const refused = "refused"
	add := func(line string) string { return "  annotations:\n    " + line + "\n" }
	want := map[string]map[string]string{
		"mnnvl-gpu-bare.yaml":    {"auto": add(auto("enabled")), "boolean": add(auto(`"true"`)), "group": add(group("default"))},
		"mnnvl-gpu-default.yaml": {"auto": "    " + auto("enabled") + "\n", "boolean": "    " + auto(`"true"`) + "\n"},
		"mnnvl-gpu-optout.yaml":  {"auto": refused, "boolean": refused},
	}
	want["mnnvl-comprehensive-bare.yaml"] = want["mnnvl-gpu-bare.yaml"]
	files, err := filepath.Glob(krmtest.Corpus(t, "grove", "*", "*.yaml"))
	assert.NilError(t, err)
	assert.Assert(t, len(files) > 30)
	for _, file := range files {
		data, err := os.ReadFile(file)
		assert.NilError(t, err)
		for dialect := range strings.FieldsSeq(both) {
			added := want[filepath.Base(file)][dialect]
			out, results := krmtest.Filter(t, mnnvl.Function(), string(data), "enabled=true", "dialect="+dialect)
			assert.Equal(t, results.Failed(), added == refused, "%s in %s: %s", file, dialect, results)
			if added != refused {
				assert.Assert(t, strings.Contains(out, added))
				assert.Equal(t, strings.Replace(out, added, "", 1), string(data), "%s in %s", file, dialect)
				again, _ := krmtest.Filter(t, mnnvl.Function(), out, "enabled=true", "dialect="+dialect)
				assert.Equal(t, again, out)
			}
		}
	}
}

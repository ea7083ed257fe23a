package mnnvl_test

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions/mnnvl"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func operator(on string) string {
	return "{apiVersion: operator.config.grove.io/v1alpha1, kind: OperatorConfiguration, network: {autoMNNVLEnabled: " + on + "}}\n"
}

func charted(config string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: grove}\ndata:\n  config.yaml: |\n    " + config
}

func TestASiteCanSwitchNVLinkOff(t *testing.T) {
	for name, c := range map[string]struct {
		other, setting string
		enrolled       bool
		severity       krm.Severity
		says           string
	}{
		"unstated":          {"", "", false, krm.Info, "not enabled"},
		"operator":          {operator("true"), "", true, krm.Warning, "v0.1.0-alpha.9"},
		"operator off":      {operator("false"), "", false, krm.Info, "not enabled"},
		"chart":             {charted(operator("true")), "", true, krm.Warning, "dialect=group"},
		"the setting wins":  {operator("true"), "enabled=false", false, krm.Warning, "make them agree"},
		"two that disagree": {operator("true") + "---\n" + charted(operator("false")), "", false, krm.Error, "make them agree"},
		"unreadable":        {charted(operator("perhaps")), "", false, krm.Error, "data[config.yaml]"},
		"site setting":      {cluster("edge01", `mnnvl.specialize.krm/enabled: "true"`), "", true, krm.Warning, "no dialect"},
		"bad site setting":  {cluster("edge01", "mnnvl.specialize.krm/group: A_b"), "", false, krm.Error, "not a group name"},
		"no group":          {"", "group=none", false, krm.Error, "optIn=true"},
		"negative count":    {"", "gpusPerNode=-1", false, krm.Error, "number of GPUs"},
		"optIn in auto":     {operator("true"), "optIn=true", true, krm.Warning, "optIn has no effect"},
	} {
		t.Run(name, func(t *testing.T) {
			settings := []string{"migrate=false"}
			if c.setting != "" {
				settings = append(settings, c.setting)
			}
			out, results := krmtest.Files{"set.yaml": with(), "other.yaml": c.other}.Run(t, mnnvl.Function(), settings...)
			krmtest.Has(t, results, c.severity, c.says)
			assert.Equal(t, marksOf(out.Object(t, "set.yaml")) == autoKey+"=enabled", c.enrolled)
		})
	}
}

func TestTheWarningOfNoDialectNamesSetAndSite(t *testing.T) {
	files := krmtest.Files{"set.yaml": with(), "site.yaml": cluster("edge01", "")}
	_, results := files.Run(t, mnnvl.Function())
	krmtest.Has(t, results, krm.Warning, "PodCliqueSet ml/serve", "on site edge01", "no dialect", "dialect=group")

	files["second.yaml"] = pcs{name: "train"}.String()
	_, results = files.Run(t, mnnvl.Function())
	krmtest.Has(t, results, krm.Warning, "PodCliqueSet ml/serve", "with 1 more set")
	assert.Equal(t, count(results, krm.Warning), 1)
}

func TestABlueprintAwaitsItsSite(t *testing.T) {
	blueprint := krmtest.Files{"set.yaml": with(auto("enabled")), "job.yaml": job(optIn, gpuPod), "site.yaml": cluster("example", "")}
	out, results := blueprint.Run(t, mnnvl.Function())
	assert.Assert(t, !results.Failed(), results)
	assert.DeepEqual(t, out, blueprint)
	krmtest.Has(t, results, krm.Warning, "Job ml/train", "not known yet")

	_, results = blueprint.Replace(t, "site.yaml", "example", "edge01").Run(t, mnnvl.Function())
	assert.Equal(t, count(results, krm.Error), 2)
}

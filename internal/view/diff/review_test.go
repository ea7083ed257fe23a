package diff

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

func printed(t *testing.T, format string, add func(*Comparison)) string {
	packages := map[string]bool{}
	for i := range 40 {
		packages[fmt.Sprintf("sites/edge%02d/web", i)] = true
	}
	comparison := NewComparison(Folders{Packages: packages, IsFleet: true})
	add(comparison)
	list, err := comparison.Changes()
	assert.NilError(t, err)
	var out strings.Builder
	assert.NilError(t, Write(&out, list, format))
	return out.String()
}

func TestAnEditToFortySitesIsOneLineEvenIfEachHasItsOwnValue(t *testing.T) {
	out := printed(t, "markdown", func(c *Comparison) {
		for i := range 40 {
			object := fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web-edge%02d}\ndata: {size: %%s, cell: %%s}\n", i)
			c.Add(fmt.Sprintf("sites/edge%02d/web/a.yaml", i), fmt.Appendf(nil, object, "10G", "none"), fmt.Appendf(nil, object, "20G", fmt.Sprint("c", i)))
		}
	})
	const where = "- `web` on 40 sites (`edge00`, `edge01`, `edge02` and 37 more): `ConfigMap web-<cluster>` "
	assert.Equal(t, out, "This changes 40 packages on 40 sites.\n\n### Edits\n\n"+
		where+"`data.size` `10G` → `20G`\n"+where+"`data.cell` changes in 40 ways, such as `none` → `c0`\n")
}

func TestNoFormatShowsASecretsValue(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {password: %s}\n"
	for _, format := range Formats() {
		out := printed(t, format, func(c *Comparison) {
			c.Add("sites/edge00/web/a.yaml", fmt.Appendf(nil, secret, "sesame1"), fmt.Appendf(nil, secret, "sesame2"))
		})
		assert.Assert(t, strings.Contains(out, "stringData.password") && !strings.Contains(out, "sesame"), out)
	}
}

func TestANewOrderIsAChange(t *testing.T) {
	const unit = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: web}\nspec: {dependsOn: [%s]}\n"
	out := printed(t, "text", func(c *Comparison) {
		c.Add("sites/edge00/_flux/packages/kustomizations.yaml", fmt.Appendf(nil, unit, ""), fmt.Appendf(nil, unit, "{name: db}"))
	})
	assert.Equal(t, out, "This changes 0 packages on 1 site.\n\nEdits:\n  the GitOps tool on edge00 gets another order, or other settings\n")
}

func TestAChangedHookIsAnOrdinaryEdit(t *testing.T) {
	const job = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: migrate-%d, annotations: {specialize.krm/hook: pre-upgrade}}\nspec: {backoffLimit: %[1]d}\n"
	out := printed(t, "text", func(c *Comparison) {
		c.Add("sites/edge00/web/_pre/job.yaml", fmt.Appendf(nil, job, 1), fmt.Appendf(nil, job, 2))
	})
	assert.Assert(t, strings.Contains(out, "spec.backoffLimit") && !strings.Contains(out, "recreated"), out)
}

package parse

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/labels"
)

func TestAMistypedLabelIsToldFromOneThatNoClusterHasYet(t *testing.T) {
	known := Labels{}
	known.Add("edge01", map[string]string{"tier": "edge", "region": "west", "ring": "ring-1", "zone": "zone-a", "cpu": "arm", "owner": "radio"})
	known.Add("edge02", map[string]string{"tier": "edge", "region": "us-east-1a", "onwer": "radio"})
	for text, want := range map[string]string{
		"tier=edge": "", "ring=ring-2": "", "ring=canary": "", "wave=1": "", "zone=zone-b": "", "gpu=true": "", "region=east": "", "region=us-east-1b": "",
		"regoin=west": "write region", "Tier=edge": "write tier", "area=west": "write region", "area=north": "", "rejiom=west": "write region", "!tiers": "write tier",
		"tier=egde": "edge01 has tier=edge", "tier notin (Edge)": "edge01 has tier=edge",
		"owner=radio": "edge02 has onwer in its place",
	} {
		selector, err := labels.Parse(text)
		assert.NilError(t, err)
		got := known.MistypedKey(selector) + known.MistypedValue(selector)
		assert.Check(t, (got == "") == (want == "") && strings.Contains(got, want), "%s: %s", text, got)
	}
}

package krm_test

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

func TestAProblemNamesItsPlaceAndItsSites(t *testing.T) {
	service := krm.ID{Type: krm.Type{APIVersion: "v1", Kind: "Service"}, Name: "web"}
	for want, problem := range map[string]krm.Problem{
		"a.yaml: Service web: spec.type is empty":                {File: "a.yaml", Object: service, Field: "spec.type", Detail: "is empty"},
		"package sites/a/web: no luck":                           {Package: "sites/a/web", Detail: "no luck"},
		"package sites/a/web: no luck (and the same for b/web)":  {Package: "sites/a/web", Detail: "no luck", Sites: []string{"b/web"}},
		"a.yaml, for a, b, c, d, e and 2 more: Service web: bad": {File: "a.yaml", Object: service, Detail: "bad", Sites: []string{"a", "b", "c", "d", "e", "f", "g"}},
		"a.yaml: bad (it is patched)":                            {File: "a.yaml", Detail: "bad", Notes: []string{"it is patched"}},
	} {
		assert.Equal(t, problem.Error(), want)
	}
}

func TestAWrappedProblemKeepsItsTextAndItsPlace(t *testing.T) {
	o := krm.New(krm.ConfigMap(), "c")
	o.Path = "c.yaml"
	var results krm.Results
	results.Add(krm.Error, fmt.Errorf("while reading: %w", o.Get("data").Errorf("is missing")))
	assert.Equal(t, results[0].Message(), "while reading: c.yaml: ConfigMap c: data is missing")
	assert.Equal(t, results[0].File, "c.yaml")
	assert.Equal(t, results[0].Field, "data")
}

func TestAnObjectThatStandsForValuesNamesWhereTheyWereWritten(t *testing.T) {
	o := krm.New(krm.ConfigMap(), "c")
	o.NameFields(func(path string) string { return map[string]string{"data.mtu": "Override west: spec.values.mtu"}[path] })
	assert.Error(t, o.Clone().Get("data", "mtu").Errorf("is no number"), "Override west: spec.values.mtu is no number")
	assert.Error(t, o.Get("data", "other").Errorf("is empty"), "ConfigMap c: data.other is empty")
}

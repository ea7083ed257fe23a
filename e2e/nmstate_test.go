package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gotest.tools/v3/assert"
	"sigs.k8s.io/yaml"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

// The CRD of a policy takes any desiredState, so that is held against nmstate's own schema.
func TestNMStatesSchemaTakesTheDesiredState(t *testing.T) {
	t.Parallel()
	text, err := yaml.YAMLToJSON([]byte(readFile(t, product.Upstream(t, "nmstate", "libnmstate", "schemas", "operational-state.yaml"))))
	assert.NilError(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	assert.NilError(t, err)
	compiler := jsonschema.NewCompiler()
	assert.NilError(t, compiler.AddResource("nmstate.json", document))
	schema, err := compiler.Compile("nmstate.json")
	assert.NilError(t, err)
	validate := func(desired objects.Object) error {
		for _, i := range desired.List("interfaces") {
			if i.Text("type") == "" {
				i["type"] = "unknown" // as nmstate does before it validates
			}
		}
		text, err := json.Marshal(desired)
		assert.NilError(t, err)
		state, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		assert.NilError(t, err)
		return schema.Validate(state)
	}

	cases, err := os.ReadDir(product.Path("testdata", "node-network"))
	assert.NilError(t, err)
	assert.Assert(t, len(cases) > 0)
	for _, c := range cases {
		dir := copyOf(t, filepath.Join(product.Path("testdata", "node-network"), c.Name()))
		product.Run(t, "", "node-network", dir).Must(t)
		desired := objects.Read(t, dir).OfKind("NodeNetworkConfigurationPolicy")[0].Map("spec", "desiredState")
		assert.NilError(t, validate(desired), c.Name())
		desired.List("interfaces")[0]["state"] = "gone"
		assert.ErrorContains(t, validate(desired), "state")
	}
}

package sdk_test

import (
	"testing"

	"github.com/kptdev/krm-functions-sdk/go/fn"
	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions/catalog/setnamespace"
	"github.com/specialize/specialize/lib/sdk"
)

func TestAFunctionRunsUnderTheKptSDK(t *testing.T) {
	for namespace, ok := range map[string]bool{"edge": true, "Not A Name": false} {
		list, err := fn.ParseResourceList([]byte("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n" +
			"functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {namespace: " + namespace + "}}\n" +
			"items:\n- {apiVersion: v1, kind: Service, metadata: {name: web}}\n"))
		assert.NilError(t, err)
		passed, err := sdk.Processor(setnamespace.Function()).Process(list)
		assert.NilError(t, err)
		assert.Equal(t, passed, ok)
		assert.Equal(t, list.Items[0].GetNamespace() == "edge", ok)
		assert.Equal(t, len(list.Results) == 0, ok)
	}
}

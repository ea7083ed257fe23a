package krm_test

import (
	"bytes"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/lib/krm"
)

func TestReleasingAnEditedObjectChangesNoOutput(t *testing.T) {
	const item = `- apiVersion: v1 # kept
  kind: Service
  metadata:
    name: shop
    annotations:
      config.kubernetes.io/local-config: "true"
      internal.config.kubernetes.io/path: shop.yaml
`
	for name, input := range map[string]string{
		"a ResourceList":       "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n" + item,
		"a List":               "apiVersion: v1\nkind: List\nitems:\n" + item,
		"a JSON ResourceList":  `{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": [{"apiVersion": "v1", "kind": "Service"}]}`,
		"a typed list":         `{"apiVersion": "v1", "kind": "ServiceList", "items": [{"metadata": {"name": "shop"}}]}`,
		"a document with path": "apiVersion: v1\nkind: Service\nmetadata:\n  annotations:\n    config.kubernetes.io/path: a.yaml\n",
	} {
		edited := func(release bool) string {
			list, err := krm.ReadStream([]byte(input))
			assert.NilError(t, err)
			o := list.Items()[0]
			wasLocal := o.IsLocalConfig()
			for _, key := range []string{"first", "second"} {
				if o.Get("spec", key).Set(krm.Int(1)); release {
					assert.NilError(t, o.Release())
				}
				assert.Equal(t, o.IsLocalConfig(), wasLocal)
			}
			var out bytes.Buffer
			assert.NilError(t, list.WriteStream(&out, nil))
			return out.String()
		}
		assert.Equal(t, edited(true), edited(false), name)
	}
}

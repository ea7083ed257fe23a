package krm_test

import (
	"bytes"
	"runtime"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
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
				o.Get("spec", key).Set(krm.Int(1))
				if release {
					assert.NilError(t, krm.Release(o))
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

const service = "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  type: ClusterIP\n"

func TestAFieldOutlivesThePackingOfItsObject(t *testing.T) {
	o := krmtest.Objects(t, service)[0]
	field := o.Get("spec", "type")
	for _, text := range []string{"NodePort", "LoadBalancer"} {
		o.Pack()
		runtime.GC()
		field.Set(krm.Str(text))
		o.Pack()
		assert.Equal(t, o.Clone().Get("spec", "type").Text(), text)
	}
	assert.NilError(t, o.Err())
}

func TestAnEditOfAPackedObjectOutlivesItsField(t *testing.T) {
	edits := map[string]func(spec krm.Field){
		"Set":      func(spec krm.Field) { spec.Get("type").Set(krm.Str("NodePort")) },
		"remove":   func(spec krm.Field) { spec.Get("type").Set(krm.Value{}) },
		"SetAfter": func(spec krm.Field) { spec.SetAfter("type", "clusterIP", krm.Str("None")) },
		"Append":   func(spec krm.Field) { spec.Get("ports").Append(krm.Int(1)) },
		"Delete":   func(spec krm.Field) { spec.Delete("type") },
		"Rename":   func(spec krm.Field) { spec.Rename("type", "sort") },
		"Nest":     func(spec krm.Field) { spec.Nest("inner", "type") },
	}
	for name, edit := range edits {
		o := krmtest.Objects(t, service)[0]
		o.Pack()
		edit(o.Get("spec"))
		runtime.GC()
		assert.Check(t, o.Changed(), name)
	}
}

func TestAFieldOfAReleasedObjectIsAFaultAndNoSilentLoss(t *testing.T) {
	o := krmtest.Objects(t, service)[0]
	field := o.Get("spec", "type")
	field.Set(krm.Str("NodePort"))
	assert.NilError(t, krm.Release(o))
	field.Set(krm.Str("LoadBalancer"))
	assert.ErrorContains(t, o.Err(), "Service shop: spec.type was looked up before its object was released")
}

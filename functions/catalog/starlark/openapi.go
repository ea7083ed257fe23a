package starlark

import (
	"encoding/json"
	"errors"

	"go.starlark.net/starlark"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/specialize/specialize/lib/krm"
)

// openAPI is ctx.open_api, the schema of Kubernetes' own kinds. It is large, so it is read only when a script looks into it.
type openAPI struct{ schema starlark.Mapping }

func (*openAPI) String() string        { return "open_api" }
func (*openAPI) Type() string          { return "open_api" }
func (*openAPI) Freeze()               {}
func (*openAPI) Truth() starlark.Bool  { return true }
func (*openAPI) Hash() (uint32, error) { return 0, errors.New("unhashable type: open_api") }

func (o *openAPI) Get(key starlark.Value) (starlark.Value, bool, error) {
	if o.schema == nil {
		text, err := json.Marshal(openapi.Schema())
		if err != nil {
			return nil, false, err
		}
		parsed, err := krm.ParseData(text)
		if err != nil {
			return nil, false, err
		}
		o.schema = fromField(parsed.Root()).(starlark.Mapping)
	}
	return o.schema.Get(key)
}

package starlark

import (
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	"go.starlark.net/lib/json"
	"go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"sigs.k8s.io/yaml"

	"github.com/specialize/specialize/lib/krm"
)

// libraries holds what a script may load, by the names that the catalog's function gives them. None of them reaches
// a file, the network or the clock.
var libraries = map[string]func() *starlarkstruct.Module{
	"encoding/base64.star": base64Module,
	"encoding/json.star":   func() *starlarkstruct.Module { return json.Module },
	"encoding/yaml.star":   yamlModule,
	"hash.star":            hashModule,
	"krmfn.star":           krmfnModule,
	"math.star":            func() *starlarkstruct.Module { return math.Module },
	"re.star":              regexpModule,
}

func load(_ *starlark.Thread, name string) (starlark.StringDict, error) {
	library, known := libraries[name]
	if !known {
		return nil, fmt.Errorf("that library is not built in; use one of %s", strings.Join(slices.Sorted(maps.Keys(libraries)), ", "))
	}
	module := library()
	return starlark.StringDict{module.Name: module}, nil
}

// arguments is what a script passes to a library's function.
type arguments struct {
	function   string
	positional starlark.Tuple
	named      []starlark.Tuple
}

func (a arguments) unpack(pairs ...any) error {
	return starlark.UnpackArgs(a.function, a.positional, a.named, pairs...)
}

type members map[string]func(arguments) (starlark.Value, error)

func newModule(name string, functions members) *starlarkstruct.Module {
	module := &starlarkstruct.Module{Name: name, Members: starlark.StringDict{}}
	for key, call := range functions {
		module.Members[key] = starlark.NewBuiltin(name+"."+key,
			func(_ *starlark.Thread, b *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
				return call(arguments{b.Name(), positional, named})
			})
	}
	return module
}

func krmfnModule() *starlarkstruct.Module {
	matchMetadata := func(key string) func(arguments) (starlark.Value, error) {
		return func(a arguments) (starlark.Value, error) {
			var object starlark.Mapping
			var want string
			err := a.unpack("resource", &object, key, &want)
			return starlark.Bool(err == nil && textAt(object, "metadata", key) == want), err
		}
	}
	return newModule("krmfn", members{
		"match_name":      matchMetadata("name"),
		"match_namespace": matchMetadata("namespace"),
		"match_gvk": func(a arguments) (starlark.Value, error) {
			var object starlark.Mapping
			var apiVersion, kind string
			err := a.unpack("resource", &object, "apiVersion", &apiVersion, "kind", &kind)
			return starlark.Bool(err == nil && textAt(object, "apiVersion") == apiVersion && textAt(object, "kind") == kind), err
		},
	})
}

// textAt returns the string below the given keys, or "" if there is none.
func textAt(value starlark.Value, keys ...string) string {
	for _, key := range keys {
		dict, ok := value.(starlark.Mapping)
		if !ok {
			return ""
		}
		value, _, _ = dict.Get(starlark.String(key))
	}
	text, _ := starlark.AsString(value)
	return text
}

func yamlModule() *starlarkstruct.Module {
	return newModule("yaml", members{
		"loads": func(a arguments) (starlark.Value, error) {
			var source string
			if err := a.unpack("source", &source); err != nil {
				return nil, err
			}
			parsed, err := krm.ParseData([]byte(source))
			if err != nil {
				return nil, fmt.Errorf("in the text given to %s, %w", a.function, err)
			}
			return fromField(parsed.Root()), nil
		},
		// The text is that of the catalog's function, with sorted keys, since it may end up in a running ConfigMap.
		"dumps": func(a arguments) (starlark.Value, error) {
			var source starlark.Value
			if err := a.unpack("source", &source); err != nil {
				return nil, err
			}
			value, err := toValue(source)
			if err != nil {
				return nil, fmt.Errorf("%s cannot write its argument: %w", a.function, err)
			}
			text, err := yaml.JSONToYAML(krm.NewFrom(krm.Map().With("value", value)).Get("value").JSON())
			return starlark.String(text), err
		},
	})
}

func base64Module() *starlarkstruct.Module {
	encodings := map[string]*base64.Encoding{
		"standard": base64.StdEncoding, "standard_raw": base64.RawStdEncoding, "url": base64.URLEncoding, "url_raw": base64.RawURLEncoding,
	}
	with := func(convert func(*base64.Encoding, []byte) ([]byte, error)) func(arguments) (starlark.Value, error) {
		return func(a arguments) (starlark.Value, error) {
			var data, name string
			if err := a.unpack("data", &data, "encoding?", &name); err != nil {
				return nil, err
			}
			encoding := encodings[cmp.Or(name, "standard")]
			if encoding == nil {
				return nil, fmt.Errorf("%s has no encoding %q; use standard, standard_raw, url or url_raw", a.function, name)
			}
			converted, err := convert(encoding, []byte(data))
			return starlark.String(converted), err
		}
	}
	return newModule("base64", members{
		"encode": with(func(e *base64.Encoding, data []byte) ([]byte, error) { return e.AppendEncode(nil, data), nil }),
		"decode": with(func(e *base64.Encoding, data []byte) ([]byte, error) { return e.AppendDecode(nil, data) }),
	})
}

func hashModule() *starlarkstruct.Module {
	with := func(newHash func() hash.Hash) func(arguments) (starlark.Value, error) {
		return func(a arguments) (starlark.Value, error) {
			var text string
			err := a.unpack("text", &text)
			sum := newHash()
			sum.Write([]byte(text))
			return starlark.String(hex.EncodeToString(sum.Sum(nil))), err
		}
	}
	return newModule("hash", members{"md5": with(md5.New), "sha1": with(sha1.New), "sha256": with(sha256.New)})
}

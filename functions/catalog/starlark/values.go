package starlark

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/specialize/specialize/lib/krm"
)

// put sets a key of a dict that is new, which cannot fail.
func put(dict *starlark.Dict, key string, value starlark.Value) {
	_ = dict.SetKey(starlark.String(key), value)
}

// fromField returns a field as Kubernetes would read it. Dicts keep the order of the keys.
func fromField(f krm.Field) starlark.Value {
	switch {
	case !f.Exists():
		return starlark.None
	case f.IsString():
		return starlark.String(f.Text())
	case f.IsMap():
		dict := starlark.NewDict(f.Len())
		for key, value := range f.Entries() {
			put(dict, key, fromField(value))
		}
		return dict
	case f.IsList():
		items := make([]starlark.Value, f.Len())
		for i, item := range f.Items() {
			items[i] = fromField(item)
		}
		return starlark.NewList(items)
	}
	text := string(f.JSON())
	if text == "true" || text == "false" {
		return starlark.Bool(text == "true")
	}
	if whole, ok := new(big.Int).SetString(text, 10); ok {
		return starlark.MakeBigInt(whole)
	}
	if fraction, err := strconv.ParseFloat(text, 64); err == nil {
		return starlark.Float(fraction)
	}
	return starlark.String(f.Text())
}

const (
	// maxDepth is less than the nesting that a run reads, so that the next run can read what a script made.
	maxDepth  = 190
	maxValues = 5_000_000
)

// converter turns Starlark's values into YAML's. It counts them, since a short script can make a list hold itself.
type converter struct{ values int }

func toValue(v starlark.Value) (krm.Value, error) { return new(converter).convert(v, 0) }

func (c *converter) convert(v starlark.Value, depth int) (krm.Value, error) {
	c.values++
	if depth > maxDepth || c.values > maxValues {
		return krm.Value{}, fmt.Errorf("it is nested deeper than %d levels, or has more than %d values; look for a list or a dict that holds itself", maxDepth, maxValues)
	}
	switch v := v.(type) {
	case nil, starlark.NoneType:
		return krm.Null(), nil
	case starlark.Bool:
		return krm.Bool(bool(v)), nil
	case starlark.String:
		if !utf8.ValidString(string(v)) {
			return krm.Value{}, errors.New("it has a string that is not UTF-8; encode it with base64")
		}
		return krm.Str(string(v)), nil
	case starlark.Int:
		return krm.ValueOf(json.Number(v.String()))
	case starlark.Float:
		if math.IsInf(float64(v), 0) || math.IsNaN(float64(v)) {
			return krm.Value{}, fmt.Errorf("it has the number %s, which Kubernetes cannot hold; use a finite one", v)
		}
		return krm.ValueOf(float64(v))
	case *starlark.Dict:
		return c.dict(v, depth)
	case *starlark.List, starlark.Tuple:
		var items []krm.Value
		for item := range starlark.Elements(v.(starlark.Iterable)) {
			converted, err := c.convert(item, depth+1)
			if err != nil {
				return krm.Value{}, err
			}
			items = append(items, converted)
		}
		return krm.Seq(items...), nil
	}
	return krm.Value{}, fmt.Errorf("it has a value of type %s, which YAML cannot hold; use a string, a number, a list or a dict", v.Type())
}

func (c *converter) dict(dict *starlark.Dict, depth int) (krm.Value, error) {
	entries := krm.Map()
	for key, value := range dict.Entries() {
		name, isString := starlark.AsString(key)
		if !isString {
			name = key.String()
			if _, twice, _ := dict.Get(starlark.String(name)); twice || key.Type() != "int" {
				return krm.Value{}, fmt.Errorf("it has the key %s, which is of type %s; use a string", name, key.Type())
			}
		}
		converted, err := c.convert(value, depth+1)
		if err != nil {
			return krm.Value{}, err
		}
		entries.With(name, converted)
	}
	return entries, nil
}

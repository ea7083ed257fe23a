// Package edit holds what the catalog's functions share: the check of a functionConfig, kustomize's field specs, and a
// walk over an object's scalar values.
package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// CheckConfig returns an error unless the config is of one of the kinds, or of the function's own.
func CheckConfig(config *krm.Object, info function.Info, kinds ...string) error {
	wanted := strings.Join(kinds, " or a ")
	if config == nil {
		return fmt.Errorf("%s needs a functionConfig, which is a %s; give one with configPath or --fn-config", info.Name, wanted)
	}
	if kind := config.Type().Kind; kind != info.Kind() && !slices.Contains(kinds, kind) {
		return config.Errorf("cannot configure %s; use a %s", info.Name, wanted)
	}
	return nil
}

// Settings returns the map in which a config has its own fields: the data of a ConfigMap, the spec of one of this
// project's kinds if it has one, and otherwise the whole object.
func Settings(config *krm.Object) krm.Field {
	if config.Is(krm.ConfigMap()) {
		return config.Get("data")
	}
	if spec := config.Get("spec"); config.Type().APIVersion == function.APIVersion && spec.IsMap() {
		return spec
	}
	return config.Root()
}

// Pairs returns the map of keys and values that a config holds: the data of a ConfigMap, or the given field of another kind.
func Pairs(config *krm.Object, field string) krm.Field {
	if config.Is(krm.ConfigMap()) {
		return Settings(config)
	}
	return Settings(config).Get(field)
}

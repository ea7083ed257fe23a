package function

import (
	"errors"
	"maps"
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// defaultKey marks the object that holds a function's stored settings.
const defaultKey = "specialize.krm/default"

// withStored lays the given settings over those that are stored in the top package. A functionConfig takes the place of
// the stored ones, except the ConfigMap that kpt makes from key=value arguments.
func (f Function) withStored(c *Context, given map[string]string) (map[string]string, error) {
	isArguments := c.Config == nil || c.Config.Is(krm.ConfigMap()) && c.Config.Name() == "function-input"
	if !f.StoresSettings || !isArguments {
		return given, nil
	}
	object, err := f.storedConfig(c.List)
	if object == nil || err != nil {
		return given, err
	}
	stored, err := f.configured(object)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(stored)) {
		switch s, known := f.Setting(key); {
		case !known:
			errs = append(errs, object.Errorf("has %q, which is no setting of %s; %s", key, f.Name, keyList(f.Settings)))
		case s.Once:
			c.Warn(object.Errorf("has %s, which is ignored, since it would apply to every run; take it out, and give it on the command line", key))
			delete(stored, key)
		}
	}
	c.storedIn = map[string]*krm.Object{}
	for key := range stored {
		if _, replaced := given[key]; !replaced {
			c.storedIn[key] = object
		}
	}
	maps.Copy(stored, given)
	return stored, errors.Join(errs...)
}

func (f Function) storedConfig(list *krm.List) (*krm.Object, error) {
	own := krm.Type{APIVersion: APIVersion, Kind: f.Kind()}
	if len(list.Of(own)) == 0 {
		return nil, nil
	}
	var found *krm.Object
	for _, o := range list.Packages()[0].Of(own) {
		mark := o.Get("metadata", "annotations", defaultKey)
		if !mark.Bool() {
			continue
		}
		if found != nil {
			return nil, mark.Errorf("is also on %s in %s; keep it on one", found, found.Path)
		}
		found = o
	}
	return found, nil
}

// IsGiven reports whether a setting was given or stored, and so does not have just its default.
func (c *Context) IsGiven(key string) bool {
	_, given := c.given[key]
	return given
}

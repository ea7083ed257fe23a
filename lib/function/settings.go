package function

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/specialize/specialize/lib/krm"
)

// Setting describes one field of a function's settings struct, from its tags:
//
//	Dialect string `key:"dialect" help:"Which annotation Grove reads" enum:"auto|group" default:"auto" site:"true"`
//
// A field is a string, a bool, an int, a []string (given comma-separated), an [encoding.TextUnmarshaler], or a pointer
// to one of those, which is nil when the setting is not given. The fields of an embedded struct count too.
type Setting struct {
	Key     string
	Help    string
	Default string
	Enum    []string
	// Type is "string", "boolean", "integer" or "list". It is "names" for a setting that takes a boolean or a list.
	Type string
	// Site is true if a WorkloadCluster's annotation may set it for that site's packages.
	Site bool
	// Once is true for a repair, which a Kptfile may not hold, since it would repeat on every render. The command line
	// has a flag for it.
	Once bool
	// File is true for a site setting whose value @NAME stands for the text of one of the cluster's facts: see [Host.Facts].
	File bool

	index []int
}

// Flag returns the name of a repair's flag, such as rename-network for renameNetwork.
func (s Setting) Flag() string {
	var name strings.Builder
	for _, letter := range s.Key {
		if unicode.IsUpper(letter) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return name.String()
}

func settingsOf(t reflect.Type, index []int) []Setting {
	var settings []Setting
	for field := range t.Fields() {
		at := slices.Concat(index, field.Index)
		if field.Anonymous {
			settings = append(settings, settingsOf(field.Type, at)...)
		} else if key := field.Tag.Get("key"); key != "" {
			settings = append(settings, Setting{
				Key: key, Help: field.Tag.Get("help"), Default: field.Tag.Get("default"), Type: cmp.Or(field.Tag.Get("type"), typeName(field.Type)),
				Enum: strings.FieldsFunc(field.Tag.Get("enum"), func(r rune) bool { return r == '|' }),
				Site: field.Tag.Get("site") == "true", Once: field.Tag.Get("once") == "true",
				File: field.Tag.Get("file") == "true", index: at,
			})
		}
	}
	return settings
}

func typeName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
	case t.Kind() == reflect.Bool:
		return "boolean"
	case t.Kind() == reflect.Int:
		return "integer"
	case t.Kind() == reflect.Slice:
		return "list"
	}
	return "string"
}

// Setting returns the setting with the given key.
func (f Function) Setting(key string) (Setting, bool) { return find(f.Settings, key) }

func find(settings []Setting, key string) (Setting, bool) {
	if i := slices.IndexFunc(settings, func(s Setting) bool { return s.Key == key }); i >= 0 {
		return settings[i], true
	}
	return Setting{}, false
}

func keyList(settings []Setting) string {
	if len(settings) == 0 {
		return "it takes none"
	}
	keys := make([]string, len(settings))
	for i, s := range settings {
		keys[i] = s.Key
	}
	return "use one of " + strings.Join(keys, ", ")
}

// Given returns the texts of the settings in a functionConfig and arguments, and checks their keys.
func (f Function) Given(in Input) (map[string]string, error) {
	if in.Config == nil && len(in.Args) == 0 {
		return map[string]string{}, nil
	}
	given, err := f.configured(in.Config)
	if err != nil {
		return nil, err
	}
	maps.Copy(given, in.Args)
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if s, known := f.Setting(key); !known && !f.AnyKey {
			errs = append(errs, fmt.Errorf("%s has no setting %q; %s", f.Name, key, keyList(f.Settings)))
		} else if s.Once && in.Host.Pipeline && given[key] != "" && given[key] != "false" {
			errs = append(errs, fmt.Errorf("%s is a one-off repair, and would repeat on every render from a Kptfile; take it out, "+
				"and run `specialize %s DIR --%s=%s` once", key, f.Name, s.Flag(), given[key]))
		}
	}
	return given, errors.Join(errs...)
}

// argsAsData moves the arguments into the data of a copy of the functionConfig.
func argsAsData(in Input) Input {
	if len(in.Args) == 0 {
		return in
	}
	if in.Config == nil {
		in.Config = krm.New(krm.ConfigMap(), "function-input")
	}
	in.Config = in.Config.Clone()
	if !in.Config.Is(krm.ConfigMap()) {
		in.Config.Root().Failf("cannot be combined with key=value arguments; put them into it")
	}
	in.Config.Get("data").Merge(krm.StrMap(in.Args))
	in.Args = nil
	return in
}

func (f Function) configured(config *krm.Object) (map[string]string, error) {
	given := map[string]string{}
	if config == nil {
		return given, nil
	}
	own := krm.Type{APIVersion: APIVersion, Kind: f.Kind()}
	var holders []krm.Field
	switch t := config.Type(); {
	case t.Is(krm.ConfigMap()):
		holders = []krm.Field{config.Get("data")}
	case t.Group() == own.Group() && strings.EqualFold(t.Kind, own.Kind):
		holders = []krm.Field{config.Root(), config.Get("spec")}
	case !f.ReadsConfig:
		return nil, config.Errorf("cannot configure %s; use a ConfigMap, or a %s of %s", f.Name, own.Kind, own.APIVersion)
	}
	for i, holder := range holders {
		for key, value := range holder.Entries() {
			_, known := f.Setting(key)
			switch {
			case len(holders) > 1 && i == 0 && slices.Contains([]string{"apiVersion", "kind", "metadata", "spec"}, key):
			case !known && f.ReadsConfig:
			case value.IsList():
				given[key] = strings.Join(value.Strings(), ",")
			case value.Exists() || !known:
				given[key] = value.Text()
			}
		}
	}
	return given, nil
}

func decode[S any](into *S, c *Context) error {
	var errs []error
	for _, s := range c.settings {
		text, ok := c.given[s.Key]
		if !ok {
			text = s.Default
		}
		if !ok && text == "" {
			continue
		}
		err := s.store(reflect.ValueOf(into).Elem(), text)
		if object := c.storedIn[s.Key]; err != nil && object != nil {
			errs = append(errs, object.Errorf("the setting %s %v", s.Key, err))
		} else if err != nil {
			errs = append(errs, fmt.Errorf("the setting %s %w", s.Key, err))
		}
	}
	return errors.Join(errs...)
}

// store parses text into the setting's field of a settings struct.
func (s Setting) store(settings reflect.Value, text string) error {
	field := settings.FieldByIndex(s.index)
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	if len(s.Enum) > 0 && !slices.Contains(s.Enum, text) {
		return fmt.Errorf("is %q; use one of %s", text, strings.Join(s.Enum, ", "))
	}
	if parser, ok := field.Addr().Interface().(encoding.TextUnmarshaler); ok {
		field.SetZero()
		if err := parser.UnmarshalText([]byte(text)); err != nil {
			return fmt.Errorf("is not usable: %w", err)
		}
		return nil
	}
	switch s.Type {
	case "boolean":
		b, err := strconv.ParseBool(text)
		if err != nil {
			return fmt.Errorf("is %q; use true or false", text)
		}
		field.SetBool(b)
	case "integer":
		i, err := strconv.Atoi(text)
		if err != nil {
			return fmt.Errorf("is %q; use a whole number", text)
		}
		field.SetInt(int64(i))
	case "list":
		var items []string
		for item := range strings.SplitSeq(text, ",") {
			item = strings.TrimSpace(item)
			if item != "" {
				items = append(items, item)
			}
		}
		field.Set(reflect.ValueOf(items))
	default:
		field.SetString(text)
	}
	return nil
}

package function

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// OverrideKeys is the package-context key that lists, with commas, the keys whose values come from Overrides.
const OverrideKeys = "override-keys"

// SiteSettings returns the site settings on a WorkloadCluster as package-context keys: the annotation
// <function>.specialize.krm/<key> gives the key <function>.<key>.
func SiteSettings(cluster *krm.Object) map[string]krm.Field {
	settings := map[string]krm.Field{}
	for annotation, value := range cluster.Get("metadata", "annotations").Entries() {
		if name, key, ok := strings.Cut(annotation, ".specialize.krm/"); ok {
			settings[name+"."+key] = value
		}
	}
	return settings
}

// SiteSettingsOf returns, by key, what a package's site says for the function of the given name. The package's context
// wins; then come the annotations of its one WorkloadCluster, and then the same in the packages above it.
func SiteSettingsOf(pkg *krm.Package, function string) map[string]krm.Field {
	found := map[string]krm.Field{}
	keep := func(contextKey string, value krm.Field) {
		if name, key, ok := strings.Cut(contextKey, "."); ok && name == function {
			if _, nearer := found[key]; !nearer {
				found[key] = value
			}
		}
	}
	for p := pkg; p != nil; p = p.Parent {
		if p != pkg && p.Parent == nil && len(p.Children) > 1 {
			break // the top of several sites is not a site
		}
		if context := p.Context(); context != nil {
			for key, value := range context.Get("data").Entries() {
				keep(key, value)
			}
		}
		if clusters := p.Of(krm.Type{APIVersion: "infra.nephio.org/v1alpha1", Kind: "WorkloadCluster"}); len(clusters) == 1 {
			for key, value := range SiteSettings(clusters[0]) {
				keep(key, value)
			}
		}
	}
	return found
}

// SettingsFor returns the settings for one package. The function's own config wins; then comes [SiteSettingsOf], and
// last the defaults.
func (c *Call[S]) SettingsFor(pkg *krm.Package) (S, error) {
	found := SiteSettingsOf(pkg, c.name)
	settings := c.Settings
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(found)) {
		value := found[key]
		s, known := find(c.settings, key)
		given, own := c.given[key]
		if own && given != value.Text() && isOverridden(pkg, c.name+"."+key) {
			errs = append(errs, pkg.Kptfile.Errorf("gives %s the setting %s, which hides an Override's value; take it out of the step's config, or narrow the Override", c.name, key))
		}
		if !known || !s.Site {
			site := slices.DeleteFunc(slices.Clone(c.settings), func(s Setting) bool { return !s.Site })
			errs = append(errs, value.Errorf("is not a site setting of %s; %s", c.name, keyList(site)))
		} else if !own {
			errs = append(errs, c.storeSiteSetting(reflect.ValueOf(&settings).Elem(), s, value))
		}
	}
	return settings, errors.Join(errs...)
}

func isOverridden(pkg *krm.Package, contextKey string) bool {
	context := pkg.Context()
	return pkg.Kptfile != nil && context != nil && slices.Contains(strings.Split(context.Get("data", OverrideKeys).Text(), ","), contextKey)
}

// OverriddenValues returns the values that Overrides gave to a package, or to one above it.
func OverriddenValues(pkg *krm.Package) map[string]string {
	values := map[string]string{}
	if pkg.Parent != nil {
		values = OverriddenValues(pkg.Parent)
	}
	context := pkg.Context()
	if context == nil {
		return values
	}
	for key := range strings.SplitSeq(context.Get("data", OverrideKeys).Text(), ",") {
		if value := context.Get("data", key); value.Exists() {
			values[key] = value.Text()
		}
	}
	return values
}

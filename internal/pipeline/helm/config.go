package helm

import (
	"errors"

	"github.com/specialize/specialize/lib/krm"
)

// configured is a release as a step's config gives it. A field is kept where a message may have to name it.
type configured struct {
	home, chart, version, merge krm.Field
	name, namespace             string
	nameTemplate                krm.Field
	kubeVersion                 string
	apiVersions                 []string
	withCRDs, withTests         bool
	valuesFiles                 []krm.Field
	values                      krm.Field
}

// readConfig reads both forms of config that the catalog's function takes. Those of its fields that are for fetching a
// chart are accepted and have no effect.
func readConfig(config *krm.Object) ([]configured, error) {
	var releases []configured
	switch {
	case config == nil:
		return nil, errors.New("it has no config; give it a RenderHelmChart with configPath")
	case config.Is(krm.ConfigMap()):
		data := config.Get("data")
		data.Only("chartHome", "configHome", "name", "version", "repo", "registry", "releaseName", "namespace", "nameTemplate",
			"description", "kubeVersion", "includeCRDs", "skipTests", "valuesFile")
		r := readRelease(data, data, data)
		if file := data.Get("valuesFile"); file.Exists() {
			r.valuesFiles = []krm.Field{file}
		}
		releases = append(releases, r)
	case config.Type().Kind == "RenderHelmChart":
		config.Root().Only("apiVersion", "kind", "metadata", "helmGlobals", "helmCharts")
		config.Get("helmGlobals").Only("chartHome", "configHome")
		for _, item := range config.Get("helmCharts").Items() {
			releases = append(releases, readItem(config.Get("helmGlobals"), item))
		}
		if releases == nil {
			config.Get("helmCharts").Failf("is empty; list the charts to render")
		}
	default:
		return nil, config.Errorf("cannot configure render-helm-chart; use a RenderHelmChart or a ConfigMap")
	}
	return releases, config.Err()
}

func readItem(globals, item krm.Field) configured {
	item.Only("chartArgs", "templateOptions")
	chart, options := item.Get("chartArgs"), item.Get("templateOptions")
	chart.Only("name", "version", "repo", "registry", "auth")
	options.Only("releaseName", "namespace", "nameTemplate", "description", "kubeVersion", "apiVersions", "includeCRDs", "skipTests", "values")
	values := options.Get("values")
	values.Only("valuesFiles", "valuesInline", "valuesMerge")

	r := readRelease(globals, chart, options)
	r.apiVersions = options.Get("apiVersions").Strings()
	r.valuesFiles, r.values, r.merge = values.Get("valuesFiles").Items(), values.Get("valuesInline"), values.Get("valuesMerge")
	if r.values.Exists() && !r.values.IsMap() {
		r.values.Failf("must be a map of the chart's values; correct it")
	}
	switch r.merge.Text() {
	case "", "override", "merge", "replace":
	default:
		r.merge.Failf("is %q; use override, merge or replace", r.merge.Text())
	}
	return r
}

func readRelease(globals, chart, options krm.Field) configured {
	if chart.Get("name").Text() == "" {
		chart.Get("name").Failf("is missing; name the chart's folder")
	}
	crds, skipTests := options.Get("includeCRDs"), options.Get("skipTests")
	return configured{
		home: globals.Get("chartHome"), chart: chart.Get("name"), version: chart.Get("version"),
		name: options.Get("releaseName").Text(), namespace: options.Get("namespace").Text(),
		nameTemplate: options.Get("nameTemplate"),
		kubeVersion:  options.Get("kubeVersion").Text(),
		withCRDs:     !crds.Exists() || crds.Bool(),
		withTests:    skipTests.Exists() && !skipTests.Bool(),
	}
}

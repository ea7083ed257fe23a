// Package catalog lists the functions that stand in for the kpt catalog's images, which published blueprints use most.
package catalog

import (
	"github.com/specialize/specialize/functions/catalog/applysetters"
	"github.com/specialize/specialize/functions/catalog/genconfigmap"
	"github.com/specialize/specialize/functions/catalog/searchreplace"
	"github.com/specialize/specialize/functions/catalog/setannotations"
	"github.com/specialize/specialize/functions/catalog/setimage"
	"github.com/specialize/specialize/functions/catalog/setlabels"
	"github.com/specialize/specialize/functions/catalog/starlark"
	"github.com/specialize/specialize/functions/catalog/upsertresource"
	"github.com/specialize/specialize/lib/function"
)

// List returns the functions.
func List() []function.Function {
	return []function.Function{
		applysetters.Function(),
		genconfigmap.Function(),
		searchreplace.Function(),
		setannotations.Function(),
		setimage.Function(),
		setlabels.Function(),
		starlark.Function(),
		upsertresource.Function(),
	}
}

// Package steps lists the functions that stand in for the images that published blueprints use most.
package steps

import (
	"github.com/specialize/specialize/functions/internal/steps/applysetters"
	"github.com/specialize/specialize/functions/internal/steps/genconfigmap"
	"github.com/specialize/specialize/functions/internal/steps/searchreplace"
	"github.com/specialize/specialize/functions/internal/steps/setannotations"
	"github.com/specialize/specialize/functions/internal/steps/setimage"
	"github.com/specialize/specialize/functions/internal/steps/setlabels"
	"github.com/specialize/specialize/functions/internal/steps/starlark"
	"github.com/specialize/specialize/functions/internal/steps/upsertresource"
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

package explain

import (
	"github.com/specialize/specialize/internal/fleet/override"
	"github.com/specialize/specialize/internal/fleet/place"
	"github.com/specialize/specialize/internal/kinds/secret"
	"github.com/specialize/specialize/internal/view/overview"
	"github.com/specialize/specialize/lib/function"
)

// AddValues gives the overview's packages the blueprints and the values that the fleet's inputs have for them now. A generated package
// does not keep them. If the inputs cannot be placed, no package gets any.
func AddValues(folder Folder, view *overview.Overview) {
	list := folder.List
	if !function.IsFleet(list.Items()) {
		return
	}
	functions := map[[2]string]*overview.Function{}
	for _, site := range view.Sites {
		for i, f := range site.Functions {
			functions[[2]string{site.Name, f.Name}] = &site.Functions[i]
		}
	}
	secrets := secret.ValuesOf(list.Items())
	errs := withPlacements(folder, func(c *function.Context, fleet *place.Fleet, placements []*place.Placement) error {
		fleet.LookUpNumbers(c, placements)
		if c.Failed() {
			return nil
		}
		for _, p := range placements {
			if f := functions[[2]string{p.Site, p.Package}]; f != nil {
				f.Blueprint, f.BlueprintVersion = fleet.VersionOf(p)
				f.Values = map[string]string{}
				for _, v := range p.Values.All() {
					text, _ := p.Values.Text(v) // placing the package has resolved it
					f.Values[v.Key] = secrets.Show(v.Key, text)
				}
			}
		}
		return nil
	})
	if len(errs) > 0 && len(list.Of(override.Type(), function.App())) > 0 {
		view.Warnings = append(view.Warnings, "the packages' blueprints and values are left out, since the inputs cannot be read with the stored settings: "+errs[0].Error())
	}
}

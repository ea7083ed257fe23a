package place

import (
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
)

func TestPlacementsAreSortedAndHaveTheirOverridesInOrder(t *testing.T) {
	var labels []string
	var regional *Placement
	place := function.New(function.Info{Name: "place", SeesBlueprints: true}, func(c *function.Call[struct{}]) error {
		fleet := Read(c.Context, c.List.Packages(), Settings{})
		for _, p := range fleet.Place(c.Context, fleet.FromTopologies(c.Context)) {
			labels = append(labels, p.Label())
			if p.Label() == "regional/log-agent" {
				regional = p
			}
		}
		return nil
	})
	krmtest.Load(t, filepath.Join(krmtest.Root(), "examples", "fleet")).Must(t, place)

	assert.Equal(t, strings.Join(labels[4:], " "), "edge03/log-agent edge03/upf regional/amf regional/log-agent regional/smf")
	assert.Equal(t, regional.Blueprint.Dir, "blueprints/log-agent")
	assert.Equal(t, regional.Overrides[2].From.ID.Name, "regional")
	assert.Equal(t, regional.Context["logLevel"], "debug")
	assert.Assert(t, strings.Contains(regional.Patches[0].Text, "image: mirror.west.example/fluent"))
	assert.Assert(t, regional.Written.Context == nil)
}

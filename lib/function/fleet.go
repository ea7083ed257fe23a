package function

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// BlueprintsDir is the folder, at the top of the input, whose packages are blueprints and never sites.
const BlueprintsDir = "blueprints"

// PlanRootKey is the annotation on the Kptfile of the one package that may allocate.
const PlanRootKey = "specialize.krm/plan-root"

// App returns the type of the objects that say what runs where.
func App() krm.Type { return krm.Type{APIVersion: APIVersion, Kind: "App"} }

func isBlueprint(o *krm.Object) bool { return strings.HasPrefix(o.Path, BlueprintsDir+"/") }

// IsFleet reports whether the objects are those of a fleet: the top package is a plan root, or says what runs where.
func IsFleet(objects []*krm.Object) bool {
	kinds := []string{"NFTopology", "NFTopoTracker", "PackageVariant", "PackageVariantSet"}
	return slices.ContainsFunc(objects, func(o *krm.Object) bool {
		isRoot := o.Path == "Kptfile" && o.Annotation(PlanRootKey) == "true"
		return isRoot || (slices.Contains(kinds, o.Type().Kind) || o.Is(App())) && !isBlueprint(o)
	})
}

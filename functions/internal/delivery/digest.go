// Package delivery is how a generated PackageVariant speaks to its package's own steps under Porch. It does so through
// keys of the package context.
package delivery

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/inject"
	"github.com/specialize/specialize/functions/internal/readiness"
	"github.com/specialize/specialize/functions/internal/siteplan"
	"github.com/specialize/specialize/lib/krm"
)

// DigestKey holds the digest of all that is to be injected. Porch does not watch what it injects, but it does render again
// when a variant changes.
const DigestKey = "slice-digest"

// digestPrefix tells a digest from the bare one of release cc47ba5, which cannot be checked.
const digestPrefix = "sha256:"

// gate is True while the package holds what its variant was written for.
const gate = "specialize.krm/digest"

// Digest returns the digest of what has been injected into some objects, or "" if nothing has. A slice that is given stands in
// for the one among them.
func Digest(objects []*krm.Object, slice *krm.Object) string {
	var parts []string
	for _, point := range inject.Points(objects) {
		source := point
		if slice != nil && point.Is(siteplan.Type()) {
			source = slice
		} else if !inject.IsFilled(point) {
			continue
		}
		var content any
		_ = json.Unmarshal(inject.Content(source).JSON(), &content) // krm wrote it
		encoded, _ := json.Marshal(canonical(content))              // which sorts the keys
		parts = append(parts, point.Type().Kind+" "+string(encoded))
	}
	if parts == nil {
		return ""
	}
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return digestPrefix + hex.EncodeToString(sum[:8])
}

// canonical takes out of a JSON value what an API server and Porch may change: empty fields, and whether a scalar is quoted.
func canonical(value any) any {
	switch value := value.(type) {
	case nil:
		return nil
	case map[string]any:
		for key, entry := range value {
			value[key] = canonical(entry)
		}
		maps.DeleteFunc(value, func(_ string, entry any) bool { return entry == nil })
		if len(value) == 0 {
			return nil
		}
		return value
	case []any:
		for i, item := range value {
			value[i] = canonical(item)
		}
		if len(value) == 0 {
			return nil
		}
		return value
	}
	return fmt.Sprint(value)
}

// checkDigest keeps a package from being ready while Porch has injected something else than its variant was written for.
func checkDigest(pkg *krm.Package) {
	want := contextValue(pkg, DigestKey)
	checkable := strings.HasPrefix(want, digestPrefix)
	if !checkable && !slices.Contains(pkg.Gates(), gate) {
		return
	}
	pkg.AddGate(gate)
	conditions := pkg.Conditions()
	if !checkable || Digest(pkg.Tree(), nil) == want {
		conditions.Set(krm.Condition{Type: gate, True: true, Reason: "Matches"})
		return
	}
	const cause = "the injected slice or WorkloadCluster is not the one that the variant was written for; apply all of variants/ and the WorkloadClusters " +
		"from one run of `specialize fleet`, and then change any annotation of the PackageVariant, so that Porch injects again"
	conditions.Set(krm.Condition{Type: gate, Reason: "Differs", Message: cause})
	if specialized, _ := conditions.Get(readiness.Gate); specialized.True {
		conditions.Set(krm.Condition{Type: readiness.Gate, Reason: "Specialize", Message: cause})
	}
}

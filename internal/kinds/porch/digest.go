package porch

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/siteplan"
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
	for _, point := range nephio.InjectionPoints(objects) {
		source := point
		if slice != nil && point.Is(siteplan.Type()) {
			source = slice
		} else if !nephio.IsInjected(point) {
			continue
		}
		parts = append(parts, point.Type().Kind+" "+string(appendCanonical(nil, nephio.InjectedContent(source))))
	}
	if parts == nil {
		return ""
	}
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return digestPrefix + hex.EncodeToString(sum[:8])
}

// appendCanonical writes a value without what an API server and Porch may change: the order of keys, empty fields, how a
// number is spelled, and whether it is quoted. An empty value adds nothing.
func appendCanonical(out []byte, value krm.Field) []byte {
	switch {
	case value.IsMap():
		return appendMap(out, value)
	case value.IsList() && value.Len() > 0:
		out = append(out, '[')
		for _, item := range value.Items() {
			out = append(appendCanonical(out, item), ',')
		}
		return append(out, ']')
	case value.IsList() || !value.Exists():
		return out
	case value.IsString():
		return appendText(out, value.Text())
	}
	text := string(value.JSON())
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	return appendText(out, text)
}

func appendMap(out []byte, value krm.Field) []byte {
	type entry struct {
		key   string
		value krm.Field
	}
	entries := make([]entry, 0, value.Len())
	for key, field := range value.Entries() {
		entries = append(entries, entry{key, field})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	start := len(out)
	for _, e := range entries {
		withKey := appendText(append(out, '{'), e.key)
		if withValue := appendCanonical(withKey, e.value); len(withValue) > len(withKey) {
			out = withValue
		}
	}
	if len(out) == start {
		return out
	}
	return append(out, '}')
}

// appendText puts the length first, so that no text can be taken for what follows it.
func appendText(out []byte, text string) []byte {
	out = strconv.AppendInt(out, int64(len(text)), 10)
	return append(append(out, ':'), text...)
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
	if specialized, _ := conditions.Get(nephio.ReadinessGate); specialized.True {
		conditions.Set(krm.Condition{Type: nephio.ReadinessGate, Reason: "Specialize", Message: cause})
	}
}

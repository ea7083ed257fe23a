package diag

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/width"
)

// IsLikelyTypo reports whether two words differ only in case, in the width of their letters, and in one character or
// the order of two.
func IsLikelyTypo(typed, meant string) bool {
	typed = width.Fold.String(typed)
	if max(len(typed)-len(meant), len(meant)-len(typed)) > 1 {
		return false
	}
	typed, meant = strings.ToLower(typed), strings.ToLower(meant)
	letters := func(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }
	distance := levenshtein.ComputeDistance(typed, meant)
	return distance <= 1 || distance == 2 && slices.Equal(letters(typed), letters(meant))
}

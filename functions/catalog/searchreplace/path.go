package searchreplace

import (
	"slices"
	"strings"
)

// matchesPath reports whether the steps of a path, such as containers[0] and image, fit those of a pattern.
func matchesPath(pattern, path []string) bool {
	// reached[i] is true if the pattern so far can stand for the first i steps of the path.
	reached := make([]bool, len(path)+1)
	reached[0] = true
	for _, want := range pattern {
		first := slices.Index(reached, true)
		if first < 0 {
			return false
		}
		for i := len(path); i >= 0; i-- {
			if want == "**" {
				reached[i] = i >= first
			} else {
				reached[i] = i > 0 && reached[i-1] && matchesStep(want, path[i-1])
			}
		}
	}
	return reached[len(path)]
}

func matchesStep(want, step string) bool {
	if want == "*" || want == step {
		return true
	}
	wantKey, wantIndex, wantsItem := strings.Cut(want, "[")
	key, index, isItem := strings.Cut(step, "[")
	return wantsItem && isItem && (wantKey == "*" || wantKey == key) && (wantIndex == "*]" || wantIndex == index)
}

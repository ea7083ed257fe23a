package fleet

import (
	"fmt"
	"strings"

	"github.com/specialize/specialize/functions/internal/variant"
)

// summary is what a run has done, for its closing line.
type summary struct {
	packages                int
	added, changed, removed []string
	allocated, retired      int
}

func (s *summary) count(u *unit) {
	s.packages++
	if u.earlier == nil && len(u.output.objects) > 0 {
		s.added = append(s.added, u.variant.Dir())
	} else if u.output.changed {
		s.changed = append(s.changed, u.variant.Dir())
	}
}

func (s *summary) text(clusters int) string {
	some := func(verb string, dirs []string) string {
		const few = 3
		text := fmt.Sprintf("%d %s", len(dirs), verb)
		if len(dirs) > 0 && len(dirs) <= few {
			text += " (" + strings.ReplaceAll(strings.Join(dirs, ", "), variant.SitesDir+"/", "") + ")"
		}
		return text
	}
	return fmt.Sprintf("clusters: %d; packages: %d, with %s, %s, %s; plan entries: %d new, %d retired", clusters, s.packages,
		some("added", s.added), some("changed", s.changed), some("removed", s.removed), s.allocated, s.retired)
}

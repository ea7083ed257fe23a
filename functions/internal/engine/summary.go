package engine

import (
	"fmt"
	"strings"

	"github.com/specialize/specialize/internal/folders"
)

// summary is what a run has done, for its closing line.
type summary struct {
	clusters, packages      int
	lastCluster             string
	added, changed, removed []string
	allocated, retired      int
}

func (s *summary) count(u *unit) {
	s.packages++
	if u.placed.Cluster != s.lastCluster {
		s.clusters++
		s.lastCluster = u.placed.Cluster
	}
	if u.before == nil && u.entry.Written {
		s.added = append(s.added, u.placed.Dir())
	} else if u.entry.Changed {
		s.changed = append(s.changed, u.placed.Dir())
	}
}

func (s *summary) text() string {
	some := func(verb string, dirs []string) string {
		const few = 3
		text := fmt.Sprintf("%d %s", len(dirs), verb)
		if len(dirs) > 0 && len(dirs) <= few {
			text += " (" + strings.ReplaceAll(strings.Join(dirs, ", "), folders.Sites+"/", "") + ")"
		}
		return text
	}
	return fmt.Sprintf("clusters: %d; packages: %d, with %s, %s, %s; plan entries: %d new, %d retired", s.clusters, s.packages,
		some("added", s.added), some("changed", s.changed), some("removed", s.removed), s.allocated, s.retired)
}

package fleet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/functions/internal/variant"
	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// write puts the output in the place of the earlier one. A package that has not changed keeps its objects.
func (r *run) write() error {
	units := slices.DeleteFunc(r.units, func(u *unit) bool { return u.variant == nil })
	var byCluster [][]*unit
	for i, u := range units {
		if i == 0 || units[i-1].variant.Cluster != u.variant.Cluster {
			byCluster = append(byCluster, nil)
		}
		byCluster[len(byCluster)-1] = append(byCluster[len(byCluster)-1], u)
	}
	gathered := make([][]*krm.Object, len(byCluster))
	var err error
	if r.forPorch() {
		err = checkNames(units)
	} else {
		err = parallel.Each(len(byCluster), func(i int) (err error) {
			gathered[i], err = gather(byCluster[i])
			return err
		})
	}
	if err != nil {
		return err
	}

	gone := map[*krm.Object]bool{}
	for _, site := range r.earlier.sites {
		for _, o := range slices.Concat(site.objects, []*krm.Object{site.variant, site.slice}) {
			gone[o] = o != nil
		}
	}
	for _, o := range r.earlier.gathering {
		gone[o] = true
	}
	for i, cluster := range byCluster {
		for _, u := range cluster {
			r.summary.count(u)
			for _, o := range u.output.objects {
				if _, there := gone[o]; !there {
					r.List.Add(o)
				}
				delete(gone, o)
			}
		}
		r.List.Add(gathered[i]...)
	}
	for o, remove := range gone {
		if remove {
			o.Remove()
		}
	}
	r.Notef("%s", r.summary.text(len(byCluster)))
	return nil
}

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

package fleet

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
	"github.com/specialize/specialize/lib/parallel"
)

// write puts the output in the place of the earlier one. A package that has not changed keeps its objects.
func (r *run) write() error {
	units := slices.DeleteFunc(slices.Clone(r.units), func(u *unit) bool { return u.variant == nil })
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

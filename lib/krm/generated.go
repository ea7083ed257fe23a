package krm

import (
	"errors"
	"slices"
	"strings"
)

// Generated is the set of objects that a function wants a package to have.
type Generated struct {
	// Want holds the objects, as [Package.Add] takes them.
	Want []*Object
	// Owns tells the function's earlier output from everything else. What it owns and no longer wants is removed.
	Owns func(*Object) bool
	// Exact lists the dotted paths, such as "spec.selector", that belong wholly to the function: what a wanted object
	// does not have there is removed. Elsewhere people's extra fields stay. Lists are always exact.
	Exact []string
}

// Sync makes the package hold the wanted objects, and returns them as they now stand in it, in the order of Want.
// An object that is there already is edited in its file and keeps its comments. It is known by group, kind and name
// even if a later step has changed its namespace. Taking the name of an object that is not owned is an error.
func (p *Package) Sync(g Generated) ([]*Object, error) {
	type key struct{ group, kind, name string }
	keyOf := func(o *Object) key { return key{o.Type().Group(), o.Type().Kind, o.Name()} }
	wanted := make(map[key]bool, len(g.Want))
	for _, w := range g.Want {
		wanted[keyOf(w)] = true
	}
	owned, foreign := map[key][]*Object{}, map[key][]*Object{}
	for _, o := range p.Items() {
		if g.Owns(o) {
			owned[keyOf(o)] = append(owned[keyOf(o)], o)
		} else if k := keyOf(o); wanted[k] {
			foreign[k] = append(foreign[k], o)
		}
	}

	var errs []error
	have := make([]*Object, len(g.Want))
	for _, anyNamespace := range []bool{false, true} {
		for i, w := range g.Want {
			k := keyOf(w)
			j := slices.IndexFunc(owned[k], func(o *Object) bool { return anyNamespace || o.Namespace() == w.Namespace() })
			if have[i] == nil && j >= 0 {
				have[i] = owned[k][j]
				owned[k] = slices.Delete(owned[k], j, j+1)
			}
		}
	}
	for i, w := range g.Want {
		for _, o := range foreign[keyOf(w)] {
			if o.Namespace() == w.Namespace() {
				errs = append(errs, o.Errorf("has the name of an object that must be generated here; rename or remove it"))
			}
		}
		if have[i] == nil {
			have[i] = w
			p.Add(w)
		} else {
			have[i].Update(w, g.Exact...)
		}
	}
	for _, stale := range owned {
		for _, o := range stale {
			o.Remove()
		}
	}
	return have, errors.Join(errs...)
}

// Update gives the object want's content, as Sync does: exact is as in [Generated]. want must not be used afterwards.
func (o *Object) Update(want *Object, exact ...string) {
	if namespace := want.Namespace(); namespace != "" {
		o.SetNamespace(namespace)
	}
	for _, dotted := range exact {
		keys := strings.Split(dotted, ".")
		o.Get(keys...).Set(want.Get(keys...).Copy())
	}
	o.Root().Merge(Value{want.node()})
}

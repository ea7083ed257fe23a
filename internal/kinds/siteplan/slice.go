package siteplan

import (
	"maps"
	"slices"

	"github.com/specialize/specialize/internal/kinds/nephio"
	"github.com/specialize/specialize/internal/kinds/networks"
	"github.com/specialize/specialize/lib/krm"
)

// SliceName returns the name of a package's slice.
func SliceName(cluster, pkg string) string { return cluster + "-" + pkg }

// NewSlice returns a slice with no entries.
func NewSlice(cluster, pkg string) *krm.Object {
	o := krm.New(Type(), SliceName(cluster, pkg))
	o.Get("spec").Set(krm.Map().With("cluster", krm.Str(cluster)).With("package", krm.Str(pkg)))
	return o
}

// Place returns the package's slice, or the injection point that waits for one, or nil.
func Place(pkg *krm.Package) *krm.Object {
	// The slices of other packages lie in a fleet's root, on their way to Porch. They are not local-config.
	places := slices.DeleteFunc(pkg.Of(Type()), func(o *krm.Object) bool {
		return !IsSlice(o) || o.Annotation(nephio.InjectionPointKey) == "" && o.Get("spec", "package").Text() != pkg.Name()
	})
	if len(places) == 0 {
		return nil
	}
	if len(places) > 1 {
		places[1].Root().Failf("is a second slice beside %s; keep one", places[0].Name())
	}
	return places[0]
}

// SliceOf returns the slice that was cut for this package in this cluster, or nil.
func SliceOf(pkg *krm.Package, cluster string) *krm.Object {
	o := Place(pkg)
	if o == nil || !isFor(o, cluster, pkg.Name()) {
		return nil
	}
	return o
}

func isFor(slice *krm.Object, cluster, pkg string) bool {
	return slice.Get("spec", "cluster").Text() == cluster && slice.Get("spec", "package").Text() == pkg
}

// Give puts a slice into the package's place for one.
func Give(pkg *krm.Package, place, slice *krm.Object) {
	if place.Annotation(nephio.InjectionPointKey) != "" {
		nephio.Inject(pkg, place, slice)
	} else {
		place.Get("spec").Set(slice.Get("spec").Copy())
	}
}

// SetPart sets one key of the spec of the package's slice, if it has a place for one. The other parts stay, unless they
// were cut for another package or cluster.
func SetPart(pkg *krm.Package, cluster, key string, part func() krm.Value) {
	place := Place(pkg)
	if place == nil || cluster == "" {
		return
	}
	slice := NewSlice(cluster, pkg.Name())
	if isFor(place, cluster, pkg.Name()) {
		slice.Get("spec").Set(place.Get("spec").Copy())
	}
	slice.Get("spec", key).Set(part())
	Give(pkg, place, slice)
	place.Get("spec").SortEntries(inOrder("cluster", "package", "vlans", "networks", "numbers", "peers", "patches"))
}

// RoutesIn returns the routes that a slice has for a network.
func RoutesIn(slice *krm.Object, network string) networks.Routes {
	field := slice.Get("spec", "networks", network)
	routes := networks.Routes{All: field.Get("routes").Strings(), Named: map[string][]string{}}
	for name, prefixes := range field.Get("namedRoutes").Entries() {
		routes.Named[name] = prefixes.Strings()
	}
	return routes
}

func withRoutes(network krm.Value, routes networks.Routes) {
	named := krm.Map()
	for _, name := range slices.Sorted(maps.Keys(routes.Named)) {
		named.With(name, krm.SeqOf(routes.Named[name], krm.Str))
	}
	network.With("routes", krm.SeqOf(routes.All, krm.Str).OrAbsent()).With("namedRoutes", named.OrAbsent())
}

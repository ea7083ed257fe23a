package mnnvl

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

// snapshot is one set's annotations at some earlier time.
type snapshot struct {
	scoped
	marks map[place]marks
}

func marksByPlace(spots []spot) map[place]marks {
	byPlace := make(map[place]marks, len(spots))
	for _, s := range spots {
		byPlace[s.place] = s.marks
	}
	return byPlace
}

func snapshotOf(o *krm.Object) snapshot {
	spots, _ := readSpots(o)
	return snapshot{scoped: scoped{o.Namespace(), o.Name()}, marks: marksByPlace(spots)}
}

// archive is the snapshots from one source.
type archive struct {
	source string
	exact  map[scoped][]snapshot
	byName map[string][]snapshot
	// loose is true if a later step of the pipeline may have changed the namespace between this function and the snapshot.
	loose bool
}

func newArchive(source string, loose bool) *archive {
	return &archive{source: source, loose: loose, exact: map[scoped][]snapshot{}, byName: map[string][]snapshot{}}
}

func (a *archive) add(s snapshot) {
	a.exact[s.scoped], a.byName[s.name] = append(a.exact[s.scoped], s), append(a.byName[s.name], s)
}

// past is what a run knows of earlier deployments, for all its packages.
type past struct {
	*function.Context
	// generated is what the driver last generated, by the package that holds each set now. Nil is the key for the rest.
	generated map[*krm.Package]*archive
	supplied  map[string]*archive // by the text of the setting previous
	recreated map[string]bool     // whether each name given to recreate was met
}

func newPast(c *function.Context, packages []*krm.Package) *past {
	p := &past{Context: c, supplied: map[string]*archive{}, recreated: map[string]bool{}}
	if len(c.Host.Previous) == 0 {
		return p
	}
	type slot struct{ dir, name string }
	homes := map[slot]*krm.Package{}
	for _, pkg := range packages {
		for _, o := range deployed(pkg, podCliqueSetType()) {
			homes[slot{path.Clean(pkg.Dir), o.Name()}] = pkg
		}
	}
	const source = "in the package as last generated"
	p.generated = map[*krm.Package]*archive{nil: newArchive(source, true)}
	for _, o := range c.Host.Previous {
		if !o.Is(podCliqueSetType()) || o.IsLocalConfig() {
			continue
		}
		var home *krm.Package
		for dir := o.Path; home == nil && dir != path.Dir(dir); {
			dir = path.Dir(dir)
			home = homes[slot{dir, o.Name()}]
		}
		if p.generated[home] == nil {
			p.generated[home] = newArchive(source, true)
		}
		p.generated[home].add(snapshotOf(o))
		c.Fail(o.Err())
	}
	return p
}

// parse reads the setting previous. It returns nil if that holds nothing.
func (p *past) parse(text string) *archive {
	if a, done := p.supplied[text]; done {
		return a
	}
	p.supplied[text] = nil
	if strings.TrimSpace(text) == "" {
		p.Warnf("the setting previous is empty and was ignored; give it a file of PodCliqueSets, as previous=@FILE")
		return nil
	}
	objects, err := krm.Parse("previous", []byte(text))
	if err != nil {
		p.Fail(fmt.Errorf("the setting previous needs a file of Kubernetes objects, as previous=@FILE: %w", err))
	}
	a := newArchive("in the previous copy", false)
	for _, o := range objects {
		if o.Is(podCliqueSetType()) {
			a.add(snapshotOf(o))
			p.Fail(o.Err())
		}
	}
	if len(objects) > 0 && len(a.exact) == 0 {
		p.Notef("the setting previous holds no PodCliqueSet, so every set is taken as new")
	}
	p.supplied[text] = a
	return a
}

// history tells a create from an update, in one package.
type history struct {
	*past
	present  map[scoped]bool
	recreate map[string]bool
	// previous, if there is any, lists every set that exists. The other two say nothing about a set that they lack.
	previous      []*archive
	local, record *archive
}

func (p *past) of(pkg *krm.Package, given settings, r *record, sets []*krm.Object) history {
	h := history{
		past: p, present: map[scoped]bool{}, recreate: map[string]bool{},
		local: newArchive("in its local-config copy", false), record: r.archive,
	}
	for _, home := range []*krm.Package{pkg, nil} {
		if a := p.generated[home]; a != nil {
			h.previous = append(h.previous, a)
		}
	}
	if given.Previous != nil {
		if a := p.parse(*given.Previous); a != nil {
			h.previous = []*archive{a}
		}
	}
	for _, o := range pkg.Of(podCliqueSetType()) {
		if o.IsLocalConfig() {
			h.local.add(snapshotOf(o))
		} else {
			h.present[scoped{o.Namespace(), o.Name()}] = true
		}
	}
	for _, name := range given.Recreate {
		h.recreate[name] = true
		if _, listed := p.recreated[name]; !listed && len(sets) > 0 {
			p.recreated[name] = false
		}
	}
	return h
}

// lookUp returns a set as it was deployed, or nil if it is to be created.
func (h history) lookUp(o *krm.Object) *earlier {
	handle, recreate := strings.TrimPrefix(o.Namespace()+"/"+o.Name(), "/"), false
	for _, name := range []string{o.Name(), handle} {
		if h.recreate[name] {
			h.recreated[name], recreate = true, true
		}
	}
	if recreate {
		h.Warn(o.Errorf("is taken as new, since recreate names it; delete it from the cluster before you apply this, and then drop it from recreate"))
		return nil
	}
	e := h.evidence(o)
	if e != nil {
		e.handle = handle
	}
	return e
}

// evidence asks the sources in their order of trust.
func (h history) evidence(o *krm.Object) *earlier {
	for _, a := range h.previous {
		if e := h.find(a, o); e != nil {
			return e
		}
	}
	if len(h.previous) > 0 {
		return nil
	}
	if e := h.find(h.local, o); e != nil {
		return e
	}
	if isExported(o) {
		return &earlier{marks: snapshotOf(o).marks, source: "as exported from a cluster"}
	}
	return h.find(h.record, o)
}

func isExported(o *krm.Object) bool {
	return slices.ContainsFunc([]string{"uid", "resourceVersion", "creationTimestamp"}, func(key string) bool {
		return o.Get("metadata", key).Text() != ""
	})
}

// find matches by namespace and name. Failing that, it allows for a namespace that is only set when the set is applied.
func (h history) find(a *archive, o *krm.Object) *earlier {
	at := scoped{o.Namespace(), o.Name()}
	found := a.exact[at]
	if len(found) == 0 {
		for _, s := range a.byName[at.name] {
			if !h.present[s.scoped] && (a.loose || at.namespace == "" || s.namespace == "") {
				found = append(found, s)
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	if slices.ContainsFunc(found[1:], func(s snapshot) bool { return !maps.EqualFunc(s.marks, found[0].marks, maps.Equal) }) {
		h.Fail(o.Get("metadata", "name").Errorf("matches %d sets %s, and they differ; set metadata.namespace, or leave only this one there", len(found), a.source))
		return nil
	}
	return &earlier{marks: found[0].marks, source: a.source}
}

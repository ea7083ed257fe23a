package hypernode

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// The annotations by which a workload asks for a place.
const (
	keepKey   = "specialize.krm/keep-within"
	preferKey = "specialize.krm/prefer-within"
)

// wish is one of the two annotations.
type wish struct {
	krm.Field
	// scopes holds the choices, of which the first that the site has applies.
	scopes []scope
	hard   bool
	// scope and tier are that choice, once it is made.
	scope scope
	tier  tier
}

// key returns the annotation's key.
func (w *wish) key() string {
	if w.hard {
		return keepKey
	}
	return preferKey
}

func hasWish(o *krm.Object) bool { return o.Annotation(keepKey)+o.Annotation(preferKey) != "" }

// wishOf returns a workload's wish, or nil. A TrainJob that has none gets that of its runtime.
func (s *site) wishOf(o *krm.Object) *wish {
	if workload.IsTrainJob(o) && !hasWish(o) {
		if runtime := workload.RuntimeOf(o, s.pkg.Items()); runtime != nil {
			return readWish(runtime)
		}
	}
	return readWish(o)
}

// readWish returns nil for an object that has no wish, or a faulty one.
func readWish(o *krm.Object) *wish {
	keep, prefer := o.Get("metadata", "annotations", keepKey), o.Get("metadata", "annotations", preferKey)
	w := &wish{Field: prefer}
	switch {
	case keep.Exists() && prefer.Exists():
		prefer.Failf("is there beside %s, and a scheduler takes only one of them; remove one", keepKey)
		return nil
	case keep.Exists():
		w = &wish{Field: keep, hard: true}
	case !prefer.Exists():
		return nil
	}
	for word := range strings.SplitSeq(w.Text(), ",") {
		choice := scope(strings.ToLower(strings.TrimSpace(word)))
		if !slices.Contains([]scope{nvlinkScope, leafScope, spineScope}, choice) {
			w.Failf("is %q; use nvlink, leaf or spine, or a list such as nvlink,leaf", w.Text())
			return nil
		}
		w.scopes = append(w.scopes, choice)
	}
	return w
}

// choose takes the first of the scopes that the site has, and reports whether there is one.
func (s *site) choose(wanted *wish, scheduler string) bool {
	for _, choice := range wanted.scopes {
		if t, found := s.tierFor(choice, scheduler); found {
			wanted.scope, wanted.tier = choice, t
			return true
		}
	}
	return false
}

// unmet refuses a need, and drops a preference with a message of the given severity.
func (s *site) unmet(wanted *wish, severity krm.Severity, why string) error {
	if wanted.hard {
		return wanted.Errorf("is %s, but %s", wanted.Text(), why)
	}
	s.report(severity, wanted.Errorf("is dropped, since %s", why))
	return nil
}

func (s *site) noTier(wanted *wish) string {
	switch {
	case len(s.groups) == 0:
		return "nothing is known of this site's network; give it a capture, as in the site setting hypernode.data"
	case slices.Equal(wanted.scopes, []scope{nvlinkScope}):
		return "this site has no tier of NVLink domains; write nvlink,leaf to take a leaf on such sites, or if it has some, " +
			"add clique to levels, or for a cabled fabric set scheduler and nodes"
	}
	return "this site has no such tier of switches; name another, or capture the tiers above"
}

package mnnvl

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/specialize/specialize/internal/kinds/workload"
	"github.com/specialize/specialize/lib/krm"
)

// The lists of spec.template whose items can have annotations.
const (
	cliqueList       = "cliques"
	scalingGroupList = "podCliqueScalingGroups"
)

// place is where annotations can stand: an item of a list, or the set's own metadata for the zero value.
type place struct{ list, name string }

// spot is a place and what it holds.
type spot struct {
	place
	marks marks
}

// set is what Grove's rules see of a PodCliqueSet.
type set struct {
	name     string
	replicas int
	spots    []spot // the set's own comes first
	cliques  []clique
}

type clique struct {
	// own and scalingGroup index the set's spots. A clique in no scaling group has 0, the set's.
	own, scalingGroup int
	// injectable is true if the pod asks for nvidia.com/gpu, the one thing that Grove looks for.
	injectable bool
	hasChannel bool
}

// earlier is a set as it was deployed.
type earlier struct {
	marks  map[place]marks
	source string // how that is known, for messages
	handle string // what recreate calls the set
}

// finding is something to say about one annotation, which need not exist.
type finding struct {
	severity krm.Severity
	spot     int
	key      string
	text     string
}

// admission applies Grove's rules to one set, and edits its marks.
type admission struct {
	site
	set
	before   *earlier // nil for a create
	findings []finding
}

func (a *admission) say(severity krm.Severity, spot int, key, format string, args ...any) {
	a.findings = append(a.findings, finding{severity, spot, key, fmt.Sprintf(format, args...)})
}

func (a *admission) admit() {
	written := slices.Clone(a.spots)
	if a.Migrate {
		for i := range a.spots {
			a.spots[i].marks = a.migrated(a.spots[i].marks)
		}
		a.liftOptOuts(written)
	}
	a.mutate()
	lost := a.lostOptOuts(written)
	for i := range a.spots {
		faults := a.faults(a.spots[i].marks)
		if lost[i] != nil {
			a.spots[i].marks = written[i].marks // it has no translation
			maps.Copy(faults, lost[i])
		}
		a.validate(i, faults)
	}
	a.checkCliques()
}

// onCreate returns the value that a new set is given, or else why it gets none. Both are empty if the author has chosen.
func (a *admission) onCreate() (value, whyNot string) {
	deciding := a.spots[:1]
	if a.dialect.grouped() {
		deciding = a.spots
	}
	chosen := func(s spot) bool {
		_, has := s.marks[a.dialect.key]
		return has || len(a.faults(s.marks)) > 0 // a choice in another dialect is refused, and never overruled
	}
	switch {
	case slices.ContainsFunc(deciding, chosen):
		return "", ""
	case !slices.ContainsFunc(a.cliques, func(c clique) bool { return c.injectable }):
		return "", "no container asks for " + workload.GPUResource
	case !a.enabled:
		return "", "multi-node NVLink is not enabled on this site"
	case a.OptIn && a.dialect.grouped():
		return "", "this site enrols only the sets that name a group"
	case slices.ContainsFunc(a.cliques, func(c clique) bool { return c.injectable && c.hasChannel }):
		return a.dialect.off, ""
	}
	return a.enrolling(), ""
}

func (a *admission) mutate() {
	key := a.dialect.key
	value, whyNot := a.onCreate()
	var had bool
	if a.before != nil {
		_, had = a.before.marks[place{}][key]
	}
	switch {
	case whyNot != "":
		a.say(krm.Info, 0, key, "is not added: %s", whyNot)
	case value == "":
	case a.before == nil || had:
		// Where the old value is another, validate shows both.
		a.spots[0].marks = maps.Clone(a.spots[0].marks)
		a.spots[0].marks[key] = mark{text: value}
	case value == a.dialect.off:
		a.say(krm.Info, 0, key, "is not added: the set already exists without it (%s), so Grove will not enrol it", a.before.source)
	default:
		a.say(krm.Warning, 0, key, "is not added: the set already exists without it (%s), and the annotation is immutable; "+
			"to enrol the set, %s", a.before.source, a.before.remedy())
	}
}

func (e *earlier) remedy() string {
	return "delete it from the cluster and set recreate=" + e.handle
}

func (a *admission) validate(i int, faults map[string]string) {
	now := a.spots[i].marks
	var old marks
	var exists bool
	if a.before != nil {
		old, exists = a.before.marks[a.spots[i].place]
	}
	for _, key := range groveKeys {
		value, has := now[key]
		switch fault := faults[key]; {
		case exists && old.show(key) != now.show(key):
			a.say(krm.Error, i, key, "was %s (%s) and would now be %s, but is immutable; keep it as it was, or to change the set %s",
				old.show(key), a.before.source, now.show(key), a.before.remedy())
		case fault != "" && exists && !value.bare:
			// Grove does not repeat its checks on an update, so the set stays editable.
			a.say(krm.Warning, i, key, "%s; as the set already exists (%s), also %s", fault, a.before.source, a.before.remedy())
		case fault != "":
			a.say(krm.Error, i, key, "%s", fault)
		case !has:
		case !exists && !a.enabled && a.dialect.asks(key, value):
			severity, text := a.refusal("remove the annotation")
			a.say(severity, i, key, "%q %s", value.text, text)
		case i == 0 || a.dialect.grouped():
		case key == autoKey && value != a.spots[0].marks[key], key == groupKey && a.spots[0].marks[autoKey].text == a.dialect.off:
			a.say(krm.Warning, i, key, "has no effect: in the %s dialect only the set's own annotation counts", a.dialect.name)
		}
	}
}

// deciding returns the spot whose annotation holds for a clique, and its value. That is empty if there is none.
func (a *admission) deciding(c clique) (spot int, value string) {
	if a.dialect.grouped() {
		for _, i := range []int{c.own, c.scalingGroup} {
			if m, has := a.spots[i].marks[groupKey]; has {
				return i, m.text
			}
		}
	}
	return 0, a.spots[0].marks[a.dialect.key].text
}

func (a *admission) enrolled(c clique) bool {
	_, value := a.deciding(c)
	return value != "" && a.dialect.asks(a.dialect.key, mark{text: value})
}

func (a *admission) optedOut(c clique) bool {
	_, value := a.deciding(c)
	return value == a.dialect.off
}

// checkCliques finds what Grove admits and then gets wrong.
func (a *admission) checkCliques() {
	key := a.dialect.key
	for _, c := range a.cliques {
		i, value := a.deciding(c)
		if !a.enrolled(c) || a.dialect.grouped() && !isGroupName(value) {
			continue
		}
		domain, shorten := fmt.Sprintf("%s-%d", a.name, max(a.replicas, 1)-1), "the set's name"
		if a.dialect.grouped() {
			domain, shorten = domain+"-"+value, "the set's name or the group's"
		}
		switch {
		case !c.injectable && i == c.own:
			a.say(krm.Warning, i, key, "%q has no effect: Grove skips a clique that asks for no GPU as %s", value, workload.GPUResource)
		case !c.injectable:
		case c.hasChannel:
			a.say(krm.Error, i, key, "%q enrols clique %s, whose pod has a channel claim of its own, and a node has only one channel; "+
				"remove that claim, or write %q", value, a.spots[c.own].name, a.dialect.off)
		case len(domain) > content.LabelValueMaxLength:
			a.say(krm.Error, i, key, "%q makes Grove name a ComputeDomain %s, which has %d characters and must fit a label's %d; shorten %s",
				value, domain, len(domain), content.LabelValueMaxLength, shorten)
		}
	}
}

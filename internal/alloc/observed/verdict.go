package observed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/kinds/health"
	"github.com/specialize/specialize/internal/kinds/topology"
	"github.com/specialize/specialize/lib/krm"
)

// findings is what a dump shows of one function.
type findings struct {
	// parts has a verdict on each object that was checked.
	parts []health.Verdict
	// unarrived is the first change that the cluster lacks. ignored is the first that it has, and an operator has not followed.
	unarrived, ignored string
	// unchecked holds the kinds that the dump wholly lacks. doubt is another reason why a part could not be checked.
	unchecked []string
	doubt     string
}

func (f *findings) add(state health.State, format string, args ...any) {
	f.parts = append(f.parts, health.Verdict{State: state, Reason: fmt.Sprintf(format, args...)})
}

func (j *judge) verdict(e *expectation) health.Verdict {
	f := &findings{}
	for i, nf := range e.found {
		switch {
		case nf != nil && e.Package != nil:
			f.unarrived = cmp.Or(f.unarrived, difference(e.nfs[i], nf, false))
			j.checkNF(f, e, nf)
		case nf != nil:
			f.unarrived = cmp.Or(lackedValue(e.uses, nf), j.lackedPeer(f, e, nf))
			j.checkNF(f, e, nf)
		case e.Package != nil:
			j.addMissing(f, e.nfs[i].id())
		default:
			f.add(health.Missing, "no NFDeployment in the dump of cluster %s can be told to be it; if one is, label that %s=%s", j.Name, topology.SiteIDLabel, e.ID)
		}
	}
	for _, want := range e.others {
		j.checkObject(f, e, want)
	}
	slices.Sort(f.unchecked)
	f.unchecked = slices.Compact(f.unchecked)
	j.Unchecked = append(j.Unchecked, f.unchecked...)
	return j.conclude(f, e)
}

func (j *judge) conclude(f *findings, e *expectation) health.Verdict {
	gap := f.doubt
	if gap == "" && len(f.unchecked) > 0 {
		gap = fmt.Sprintf("the dump has no %s; unless the cluster has none either, dump it with `%s`", strings.Join(f.unchecked, ", "), j.Command())
	}
	if len(f.parts) == 0 {
		return health.Verdict{State: health.Unknown, Reason: "nothing of it was checked: " + cmp.Or(gap, e.whyUncheckable())}
	}
	v := health.Worst(f.parts)
	// A cure is of use only once the whole change has arrived.
	change := f.ignored
	if f.unarrived != "" {
		change = "the change has not arrived: " + f.unarrived
	}
	switch {
	case change != "" && v.State == health.Stalled:
		v.Reason += "; and " + change
	case change != "":
		v.State, v.Reason = health.Outdated, change // what runs now may well be available
	case v.State == health.Ready && gap != "" && (!j.Partial || f.doubt != ""):
		v.State, v.Reason = health.Unknown, "a part of it was not checked: "+gap
	}
	return v
}

func (e *expectation) whyUncheckable() string {
	switch {
	case e.Package == nil:
		return "its objects are only in Porch; to get them here, run `specialize expand` and `specialize render` on a copy of the fleet, and then status"
	case e.hasSecrets:
		return "it holds only Secrets, which are never dumped; give it another object, such as its Namespace"
	}
	return "its package has nothing that stays in a cluster"
}

func (j *judge) addMissing(f *findings, id krm.ID) {
	f.add(health.Missing, "%s is not in the dump of cluster %s; check the cluster's GitOps agent", id, j.Name)
}

// checkObject judges any object of a package but an NFDeployment.
func (j *judge) checkObject(f *findings, e *expectation, want *object) {
	id := want.id()
	have := j.counterpart(id)
	switch {
	case have == nil && mayBeGone(want):
		return
	case have == nil && j.covers(id.Type):
		j.addMissing(f, id)
		return
	case have == nil:
		f.unchecked = append(f.unchecked, id.Kind)
		return
	}
	have.matched = true
	if have.id().APIVersion != id.APIVersion {
		f.unchecked = append(f.unchecked, id.Kind+" in "+id.APIVersion) // another version has other fields
	} else if f.unarrived == "" {
		if d := difference(want, have, e.isAutoscaled(id)); d != "" {
			f.unarrived = fmt.Sprintf("%s: %s", id, d)
		}
	}
	v := healthOf(want, have)
	if v.State == health.Ready && isUnfinishedHook(want, have) {
		v = health.Verdict{State: health.Progressing, Reason: "the hook " + id.String() + " still runs", Available: true, Reconciling: true}
	}
	f.parts = append(f.parts, v)
}

// isAutoscaled reports whether the package has an autoscaler that sets a workload's replicas.
func (e *expectation) isAutoscaled(id krm.ID) bool {
	return slices.ContainsFunc(e.others, func(o *object) bool {
		if kind := o.id().Kind; kind != "HorizontalPodAutoscaler" && kind != "ScaledObject" {
			return false
		}
		return at(o.content(), "spec", "scaleTargetRef", "name") == id.Name
	})
}

func healthOf(want, have *object) health.Verdict {
	if v, isUnsound := unsound(have); isUnsound {
		return v
	}
	switch {
	case !have.isDeployment():
		return health.OfObject(have.id().String(), have.content())
	case want.rollout.Wanted == 0 && have.rollout.Wanted == 0:
		return health.Verdict{State: health.Ready, Available: true}
	}
	return have.rollout.Verdict()
}

// unsound returns the verdict on an object that cannot be read, or is on its way out.
func unsound(o *object) (health.Verdict, bool) {
	if o.fault != nil {
		first, _, _ := strings.Cut(o.fault.Error(), "\n")
		return health.Verdict{State: health.Unknown, Reason: first}, true
	}
	return health.Verdict{State: health.Missing, Reason: o.id().String() + " is being deleted"}, o.deleting
}

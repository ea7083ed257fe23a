package hypernode

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/specialize/specialize/functions/hypernode/internal/labels"
	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/lib/krm"
)

// checkOwnTerms holds what a workload's author has told a scheduler against the site. Such a job would wait for ever, or
// lose its limit without a word.
func (s *site) checkOwnTerms(w *workloadObject) error {
	switch {
	case s.Scheduler == kueue && isVolcanos(w.Object):
		return w.Errorf("is one of Volcano's kinds, and the site's scheduler is Kueue; write it as a JobSet, or keep it off this site")
	case w.kind != nil && w.kind.Grove:
		return w.checkGroveTerms()
	case w.kind != nil && w.kind.Runtime && w.Get("spec", "podGroupPolicy", "volcano").Exists() && w.delayOfAll().Exists():
		return w.delayOfAll().Errorf("holds some pods back, and with podGroupPolicy Trainer has Volcano wait for them all, so no job would start; remove one of the two")
	case len(s.groups) == 0:
		return nil
	}
	var errs []error
	if name := w.topologyField(); name != "" && s.Scheduler != kueue {
		errs = append(errs, s.checkNetworkTopology(authors(workloadTarget{w.Object}, name), w.gang()))
		errs = append(errs, s.checkPartitions(w))
	}
	if s.Scheduler != volcano && s.kueueName() != "" && len(s.levels) > 0 {
		for _, p := range w.pods {
			errs = append(errs, s.checkLevels(p))
		}
	}
	return errors.Join(errs...)
}

// checkPartitions is for the parts of a Volcano Job or a PodGroup that have a topology of their own.
func (s *site) checkPartitions(w *workloadObject) error {
	var errs []error
	tasks := slices.DeleteFunc(w.Get("spec", "tasks").Items(), func(task krm.Field) bool { return !task.Get("template", "spec").Exists() })
	for i, task := range tasks[:min(len(tasks), len(w.pods))] {
		var demands []demand
		policy := task.Get("partitionPolicy")
		if size := policy.Get("partitionSize").Int(); size > 0 && w.pods[i].gpus > 0 {
			demands = []demand{{pods: size, gpus: w.pods[i].gpus}}
		}
		errs = append(errs, s.checkNetworkTopology(policy.Get("networkTopology"), demands))
	}
	for _, policy := range w.Get("spec", "subGroupPolicy").Items() {
		errs = append(errs, s.checkNetworkTopology(policy.Get("networkTopology"), nil))
	}
	return errors.Join(errs...)
}

func (s *site) checkNetworkTopology(topology krm.Field, demands []demand) error {
	if !topology.Exists() {
		return nil
	}
	limit := topology.Get("highestTierAllowed")
	highest := limit.Int()
	if name := topology.Get("highestTierName"); name.Text() != "" {
		tiers := tiersOf(s.groups)
		at := slices.IndexFunc(tiers, func(t tier) bool { return t.name == name.Text() })
		if at < 0 || s.Volcano.old {
			return name.Errorf("is %q, and no HyperNode of this site has that tierName; %s, or use the annotation %s", name.Text(), s.tierNames(tiers), keepKey)
		}
		limit, highest = name, tiers[at].number
	}
	if !limit.Exists() || topology.Get("mode").Text() == "soft" {
		return nil
	}
	if why := s.misfit(demands, highest, volcano); why != "" {
		return limit.Errorf("is %s, and the job fits in no HyperNode up to that tier: %s; make it smaller, or allow a higher tier", limit.Text(), why)
	}
	return nil
}

func (s *site) tierNames(tiers []tier) string {
	var names []string
	for _, t := range tiers {
		if t.name != "" && !s.Volcano.old {
			names = append(names, t.name)
		}
	}
	if len(names) == 0 {
		return "set highestTierAllowed"
	}
	return "name one of " + diag.List(names)
}

// gang returns the least that Volcano must place at once. With minAvailable, it may leave out the largest pods.
func (w *workloadObject) gang() []demand {
	spare := 0
	if least := w.Get("spec", "minAvailable").Int(); least > 0 {
		spare = -least
		for _, p := range w.pods {
			spare += p.Count()
		}
	}
	demands := demandsOf(w.pods)
	slices.SortFunc(demands, func(a, b demand) int { return cmp.Compare(b.gpus, a.gpus) })
	for i := range demands {
		left := min(max(spare, 0), demands[i].pods)
		demands[i].pods -= left
		spare -= left
	}
	return slices.DeleteFunc(demands, func(d demand) bool { return d.pods == 0 })
}

// checkLevels checks the levels that a pod template names to Kueue.
func (s *site) checkLevels(p pod) error {
	required, preferred, sliced := p.Annotation(requiredKey), p.Annotation(preferredKey), p.Annotation(sliceLevelKey)
	outer, err := s.tierOfLevel(required)
	if !required.Exists() {
		outer, err = s.tierOfLevel(preferred)
	}
	inner, sliceErr := s.tierOfLevel(sliced)
	if err = cmp.Or(err, sliceErr); err != nil {
		return err
	}
	if sliced.Exists() && (required.Exists() || preferred.Exists()) && inner > outer {
		return sliced.Errorf("is %s, which is wider than the domain of all the pods, so Kueue never admits them; name a narrower level", sliced.Text())
	}
	const advice = "is %s, and the pods fit in no such domain: %s; ask for fewer, or name a wider level"
	if why := s.misfit(demandsOf([]pod{p}), outer, kueue); why != "" && required.Exists() && outer > 0 {
		return required.Errorf(advice, required.Text(), why)
	}
	if size := p.Annotation(sliceSizeKey).Int(); size > 0 && inner > 0 && p.gpus > 0 {
		if why := s.misfit([]demand{{pods: size, gpus: p.gpus}}, inner, kueue); why != "" {
			return sliced.Errorf(advice, sliced.Text(), why)
		}
	}
	return nil
}

// tierOfLevel returns the tier of the level that an annotation names. That is 0 for a host, or if there is no annotation.
func (s *site) tierOfLevel(annotation krm.Field) (int, error) {
	level := annotation.Text()
	if level == "" || level == labels.Hostname {
		return 0, nil
	}
	for _, t := range tiersOf(s.groups) {
		if s.levels[t.name] == level {
			return t.number, nil
		}
	}
	return 0, annotation.Errorf("is %s, which is no level of this site's Topology; name one of %s, or use the annotation %s",
		level, diag.List(slices.Collect(maps.Values(s.levels))), keepKey)
}

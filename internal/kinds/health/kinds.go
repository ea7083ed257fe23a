package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// resource is what the rules in this file read of an object.
type resource struct {
	Metadata struct{ Generation int }
	Spec     struct {
		Replicas       *int
		ReplicatedJobs []struct{ Replicas *int }
	}
	Status struct {
		Conditions []struct {
			Condition
			ObservedGeneration int
		}
		// Some operators put a map under these.
		Phase, State, Status           any
		ReadyReplicas, UpdatedReplicas int
		ReplicatedJobsStatus           []struct{ Ready, Succeeded int }
	}
}

func (r resource) condition(conditionType string) Condition {
	for _, c := range slices.Backward(r.Status.Conditions) {
		if c.Type == conditionType {
			return c.Condition
		}
	}
	return Condition{}
}

// phase returns the one word that the object has for its state, or "".
func (r resource) phase() string {
	phase, _ := r.Status.Phase.(string)
	state, _ := r.Status.State.(string)
	status, _ := r.Status.Status.(string)
	return cmp.Or(phase, state, status)
}

// finding is a state, and a reason that carries on from the object's name.
type finding struct {
	state  State
	reason string
}

var (
	well     = finding{state: Ready}
	noStatus = finding{Unknown, "has no status; check that its controller runs on the cluster"}
)

func reports(state State, c Condition) finding { return finding{state, "reports " + c.String()} }

// rules has the kinds that are ready only once their controller says so, by kind and group.
var rules = map[string]func(resource) finding{
	"JobSet.jobset.x-k8s.io":                    jobSet,
	"LeaderWorkerSet.leaderworkerset.x-k8s.io":  leaderWorkerSet,
	"PodGroup.scheduling.volcano.sh":            podGroup,
	"PodGroup.scheduling.x-k8s.io":              podGroup,
	"ComputeDomain.resource.nvidia.com":         computeDomain,
	"ClusterQueue.kueue.x-k8s.io":               needs("Active", Stalled),
	"LocalQueue.kueue.x-k8s.io":                 needs("Active", Stalled),
	"AdmissionCheck.kueue.x-k8s.io":             needs("Active", Stalled),
	"NodeNetworkConfigurationPolicy.nmstate.io": needs("Available", Progressing),
	"APIService.apiregistration.k8s.io":         needs("Available", Progressing),
}

// needs returns the rule for a kind that is ready by one condition, and has the given state while that is not True.
func needs(conditionType string, otherwise State) func(resource) finding {
	return func(r resource) finding {
		if f := byConditions(r); f.state == Stalled {
			return f
		}
		switch c := r.condition(conditionType); {
		case c.Type == "":
			return noStatus
		case !c.isTrue():
			return reports(otherwise, c)
		}
		return byConditions(r)
	}
}

func jobSet(r resource) finding {
	wanted, running := 0, 0
	for _, job := range r.Spec.ReplicatedJobs {
		wanted += orOne(job.Replicas)
	}
	for _, job := range r.Status.ReplicatedJobsStatus {
		running += job.Ready + job.Succeeded
	}
	switch failed, suspended := r.condition("Failed"), r.condition("Suspended"); {
	case failed.isTrue():
		return reports(Stalled, failed)
	case r.condition("Completed").isTrue():
		return well
	case suspended.isTrue():
		return reports(Progressing, suspended)
	case len(r.Status.ReplicatedJobsStatus) == 0:
		return noStatus
	case running < wanted:
		return finding{Progressing, fmt.Sprintf("has %d of %d Jobs ready", running, wanted)}
	}
	return well
}

func leaderWorkerSet(r resource) finding {
	wanted, ready := orOne(r.Spec.Replicas), min(r.Status.ReadyReplicas, r.Status.UpdatedReplicas)
	switch update := r.condition("UpdateInProgress"); {
	case len(r.Status.Conditions) == 0:
		return noStatus
	case update.isTrue():
		return reports(Progressing, update)
	case ready < wanted:
		return finding{Progressing, fmt.Sprintf("has %d of %d groups updated and ready", ready, wanted)}
	}
	return byConditions(r)
}

func orOne(replicas *int) int {
	if replicas == nil {
		return 1
	}
	return *replicas
}

// podGroup goes by the phase first, since Volcano leaves Unschedulable=True on a group that it has placed since.
func podGroup(r resource) finding {
	switch phase := r.phase(); phase {
	case "":
		return noStatus
	case "Running", "Completed", "Scheduled", "Finished":
		return well
	default:
		return worse(byConditions(r), finding{Progressing, "is " + phase})
	}
}

func computeDomain(r resource) finding {
	switch phase := r.phase(); phase {
	case "":
		return noStatus
	case "Ready":
		return well
	default:
		return finding{Progressing, "is " + phase}
	}
}

func worse(a, b finding) finding {
	if a.state == Ready {
		return b
	}
	return a
}

// The words that operators commonly use, for the kinds that have no rule of their own.
var (
	failureEndings = []string{"Failed", "Failure", "Error", "Degraded", "Stalled", "Unschedulable"}
	successTypes   = []string{
		"Available", "Active", "Healthy", "Established", "Synced", "Accepted", "Programmed", "Reconciled", "Succeeded", "Complete", "Completed",
	}
	failedPhases  = []string{"failed", "failure", "error", "degraded", "stalled", "aborted", "unhealthy", "lost"}
	pendingPhases = []string{"pending", "notready", "progressing", "provisioning", "creating", "installing", "initializing", "unknown"}
)

// byConditions finds a fault in an object of any kind. One with no status at all is taken to be plain configuration.
func byConditions(r resource) finding {
	phase := r.phase()
	if slices.Contains(failedPhases, strings.ToLower(phase)) {
		return finding{Stalled, "is " + phase}
	}
	found := well
	if slices.Contains(pendingPhases, strings.ToLower(phase)) {
		found = finding{Progressing, "is " + phase}
	}
	// Where Ready is True, another False condition can be normal, as Active is for an idle autoscaler.
	isReady := r.condition("Ready").isTrue()
	for _, entry := range r.Status.Conditions {
		c := r.condition(entry.Type) // some operators append to a history
		isFailure := !isNegated(c.Type) && slices.ContainsFunc(failureEndings, func(ending string) bool { return strings.HasSuffix(c.Type, ending) })
		counts := c.Type == "Ready" || !isReady && slices.Contains(successTypes, c.Type)
		switch {
		case isFailure && c.isTrue():
			return reports(Stalled, c)
		case counts && !c.isTrue():
			found = worse(found, reports(Progressing, c))
		case counts && entry.Condition == c && entry.ObservedGeneration > 0 && entry.ObservedGeneration < r.Metadata.Generation:
			found = worse(found, finding{Progressing, "has changed, and its controller has not seen that yet"})
		}
	}
	return found
}

// isNegated is true for a type such as NoError or NotDegraded, and false for NodeFailure.
func isNegated(conditionType string) bool {
	return slices.ContainsFunc(failureEndings, func(ending string) bool {
		return conditionType == "No"+ending || conditionType == "Not"+ending
	})
}

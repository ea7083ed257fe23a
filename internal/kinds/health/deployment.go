package health

import "fmt"

// Deployment is what a dump says about one. An API server leaves out a count that is 0.
type Deployment struct {
	Name                           string
	Generation, ObservedGeneration int
	Wanted                         int
	// Counted is false for a status that has no counts at all.
	Counted                      bool
	Replicas, Updated, Available int
	Conditions                   []Condition
}

// Verdict calls a Deployment ready once its rollout is complete, as `kubectl rollout status` does.
func (d Deployment) Verdict() Verdict {
	subject := "Deployment " + d.Name
	v := byRolloutConditions(subject, d.Conditions)
	if d.Counted {
		v.Available = d.Available > 0 && !last(d.Conditions, "Available").isFalse()
	}
	waits := func(format string, args ...any) Verdict {
		return Verdict{State: Progressing, Reason: subject + " " + fmt.Sprintf(format, args...), Available: v.Available, Reconciling: true}
	}
	progress := last(d.Conditions, "Progressing")
	replacing := d.Updated > 0 || progress.Reason != "" && progress.Reason != "NewReplicaSetAvailable"
	switch {
	case d.ObservedGeneration > 0 && d.ObservedGeneration < d.Generation:
		return waits("has changed, and its controller has not seen that yet")
	case v.State == Stalled:
		return v
	case d.Wanted == 0:
		return Verdict{State: Stalled, Reason: subject + " is scaled to 0"}
	case !d.Counted:
		return v
	case d.Available < d.Wanted:
		return waits("has %d of %d replicas available", d.Available, d.Wanted)
	case replacing && d.Updated < max(d.Wanted, d.Replicas):
		return waits("has updated %d of %d replicas", d.Updated, max(d.Wanted, d.Replicas))
	case !v.Available:
		return v
	}
	return Verdict{State: Ready, Available: true}
}

// byRolloutConditions judges by the three types of condition that a Deployment has.
func byRolloutConditions(subject string, conditions []Condition) Verdict {
	available, progress, failure := last(conditions, "Available"), last(conditions, "Progressing"), last(conditions, "ReplicaFailure")
	v := Verdict{State: Progressing, Available: available.isTrue()}
	switch {
	case failure.isTrue():
		v.State, v.Reason = Stalled, subject+" reports "+failure.String()
	// OAI's core operators make up a False one with this reason while they create the Deployment.
	case progress.isFalse() && progress.Reason != "MinimumReplicasNotAvailable":
		v.State, v.Reason = Stalled, subject+" reports "+progress.String()
	case available.isTrue():
		v.State = Ready
	case available.isFalse():
		v.Reconciling, v.Reason = true, subject+" reports "+available.String()
	default:
		v.Reconciling, v.Reason = true, subject+" is not available yet"
	}
	return v
}

package health

import (
	"slices"
	"strings"
)

// Translated judges an NFDeployment by what its operator really writes, and by its Deployments where the dump has them.
func Translated(provider string, conditions []Condition, deployments []Deployment) Verdict {
	speaksNephio := slices.ContainsFunc(conditions, func(c Condition) bool {
		return c.Type == "Ready" || c.Type == "Peering" || c.isTrue() && (c.Type == "Stalled" || c.Type == "Reconciling")
	})
	own := Strict(conditions)
	if translate := operatorOf(provider).translate; translate != nil && !speaksNephio && len(conditions) > 0 {
		own = translate(conditions)
	}
	if len(deployments) == 0 {
		return own
	}
	var parts []Verdict
	for _, d := range deployments {
		parts = append(parts, d.Verdict())
	}
	// Running pods overrule an operator whose conditions lag, but not one that knows about more than pods.
	running := Worst(parts)
	if running.State == Ready && !speaksNephio {
		return running
	}
	if running.State == Stalled || running.State != Ready && own.State != Stalled {
		return running
	}
	return own
}

// DeploymentName returns the name that a provider gives its Deployment, where that is fixed and the Deployment has no owner.
func DeploymentName(provider string) string { return operatorOf(provider).deployment }

// HasDeployment reports whether the provider's operator is known to run each function as a Deployment.
func HasDeployment(provider string) bool { return operatorOf(provider).translate != nil }

type operator struct {
	suffix, deployment string
	translate          func([]Condition) Verdict
}

func operatorOf(provider string) operator {
	for _, o := range []operator{
		{".cucp.openairinterface.org", "oai-cu-cp", oaiRAN},
		{".cuup.openairinterface.org", "oai-cu-up", oaiRAN},
		{".du.openairinterface.org", "oai-du", oaiRAN},
		{".openairinterface.org", "", oaiCore},
		{".free5gc.io", "", free5GC},
	} {
		if strings.HasSuffix("."+provider, o.suffix) {
			return o
		}
	}
	return operator{}
}

// free5GC appends to a history. The type of the last entry says what happened, and its status is False for bad news.
func free5GC(conditions []Condition) Verdict {
	switch c := conditions[len(conditions)-1]; {
	case c.Type == "Available" && c.isTrue():
		return Verdict{State: Ready, Available: true}
	case c.Type == "Stalled":
		return Verdict{State: Stalled, Reason: "its operator reports a replica failure, as " + c.String()}
	case c.Type == "Reconciling":
		return Verdict{State: Progressing, Reason: "its operator reports that it is starting, as " + c.String(), Reconciling: true}
	}
	return Strict(conditions)
}

// oaiCore copies its Deployment's conditions.
func oaiCore(conditions []Condition) Verdict { return byRolloutConditions("it", conditions) }

// oaiRAN keeps one condition of each type and clears none, so the latest counts.
func oaiRAN(conditions []Condition) Verdict {
	c := conditions[0]
	for _, next := range conditions {
		if next.Time >= c.Time { // an API server writes these in UTC, so they sort as text
			c = next
		}
	}
	switch {
	case c.Type == "resourceCreation" && c.isTrue():
		return Verdict{State: Ready, Available: true}
	case c.Type == "resourceDeletion":
		return Verdict{State: Missing, Reason: "it is being deleted, and reports " + c.String()}
	case slices.Contains([]string{"resourceCreation", "invalidProvider", "invalidConfigInfo"}, c.Type):
		return Verdict{State: Stalled, Reason: "it reports " + c.String()}
	}
	return oaiCore(conditions)
}

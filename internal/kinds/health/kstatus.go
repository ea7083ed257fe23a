package health

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/specialize/specialize/lib/parallel"
)

// OfObject judges any object but a Deployment or an NFDeployment. It may change the object.
func OfObject(subject string, object map[string]any) Verdict {
	standard := byKstatus(subject, object)
	u := &unstructured.Unstructured{Object: object}
	rule := rules[u.GroupVersionKind().GroupKind().String()]
	switch phase, _, _ := unstructured.NestedString(object, "status", "phase"); {
	case rule != nil:
	case status.GetLegacyConditionsFn(u) == nil:
		rule = byConditions
	case phase == "Failed": // kstatus calls such a Pod current
		return Verdict{State: Stalled, Reason: subject + " has failed"}
	default:
		return standard
	}
	// A field of another type than ours stays empty, and the rest is read.
	var r resource
	encoded, _ := json.Marshal(object)
	_ = json.Unmarshal(encoded, &r)
	f := rule(r)
	if f.state == Ready || f.state != Stalled && standard.State != Ready {
		return standard
	}
	return Verdict{State: f.state, Reason: subject + " " + f.reason, Reconciling: f.state == Progressing}
}

// byKstatus uses the rules that Flux and kpt use too.
func byKstatus(subject string, object map[string]any) Verdict {
	// kstatus holds a Pod's age against the clock. Without an age, the verdict is the same on any day.
	unstructured.RemoveNestedField(object, "metadata", "creationTimestamp")
	var result *status.Result
	// kstatus panics on a Pod's status that no API server would have written.
	err := parallel.Guard(func() (err error) {
		result, err = status.Compute(&unstructured.Unstructured{Object: object})
		return err
	})
	if err != nil {
		return Verdict{State: Unknown, Reason: subject + " has a status that cannot be read; dump the cluster again"}
	}
	detail := strings.Join(strings.Fields(result.Message), " ")
	if detail != "" {
		detail = ": " + detail
	}
	switch result.Status {
	case status.CurrentStatus:
		return Verdict{State: Ready, Available: true}
	case status.FailedStatus:
		return Verdict{State: Stalled, Reason: subject + " has failed" + detail}
	case status.TerminatingStatus:
		return Verdict{State: Missing, Reason: subject + " is being deleted"}
	}
	return Verdict{State: Progressing, Reason: subject + " is not ready yet" + detail, Reconciling: true}
}

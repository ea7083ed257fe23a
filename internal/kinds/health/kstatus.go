package health

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/specialize/specialize/lib/parallel"
)

// OfObject judges an object that has no rule of ours by kstatus's rules, which Flux and kpt use too. It may change the object.
func OfObject(subject string, object map[string]any) Verdict {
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

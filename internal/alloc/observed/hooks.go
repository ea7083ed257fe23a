package observed

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/internal/layout"
)

func (o *object) annotation(key string) string {
	text, _ := at(o.content(), "metadata", "annotations", key).(string)
	return text
}

func (o *object) isJob() bool { return kindOf(o.id().Type) == groupKind{"batch", "Job"} }

// mayBeGone reports whether an object is meant to go once it has done its work.
func mayBeGone(o *object) bool {
	if o.isJob() && at(o.content(), "spec", "ttlSecondsAfterFinished") != nil {
		return true
	}
	isDeleted := strings.Contains(o.annotation("helm.sh/hook-delete-policy"), "hook-succeeded") ||
		strings.Contains(o.annotation("argocd.argoproj.io/hook-delete-policy"), "HookSucceeded")
	// The package's other objects show that a stage before them has passed. Nothing shows it of a stage after them.
	return isDeleted && !strings.Contains(o.annotation(layout.HookKey), "post-")
}

// isUnfinishedHook is for a hook that kstatus calls ready as soon as it has started.
func isUnfinishedHook(want, have *object) bool {
	if !want.isJob() || want.annotation(layout.HookKey)+want.annotation("helm.sh/hook") == "" {
		return false
	}
	conditions, _ := at(have.content(), "status", "conditions").([]any)
	return !slices.ContainsFunc(conditions, func(c any) bool { return at(c, "type") == "Complete" && at(c, "status") == "True" })
}

package apicheck

import (
	"strings"

	"github.com/robfig/cron/v3"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// workloadRules has the rules for the kinds that make pods.
func workloadRules() []typeRule {
	const workload = "selector template"
	counts := formats{"replicas": count, "minReadySeconds": count}
	steps := formats{"maxUnavailable": share, "maxSurge": share}
	return []typeRule{
		{appsv1.DeploymentSpec{}, rule{required: workload, formats: formats{"replicas": count, "revisionHistoryLimit": count}, check: by(checkDeployment)}},
		{appsv1.StatefulSetSpec{}, rule{required: workload, formats: counts, check: by(checkStatefulSet)}},
		{appsv1.DaemonSetSpec{}, rule{required: workload, check: by(checkDaemonSet)}},
		{appsv1.ReplicaSetSpec{}, rule{required: workload, formats: counts, check: by(func(s *appsv1.ReplicaSetSpec, at *field.Path) field.ErrorList {
			return checkWorkload(s.Selector, &s.Template, nil, at)
		})}},
		{appsv1.RollingUpdateDeployment{}, rule{formats: steps, check: by(func(r *appsv1.RollingUpdateDeployment, at *field.Path) field.ErrorList {
			return unless(!isZero(r.MaxUnavailable) || !isZero(r.MaxSurge), at, nil, "maxUnavailable and maxSurge must not both be 0")
		})}},
		{appsv1.RollingUpdateDaemonSet{}, rule{formats: steps}},
		{batchv1.JobSpec{}, rule{required: "template", check: by(checkJob), formats: formats{
			"parallelism": count, "completions": count, "backoffLimit": count, "ttlSecondsAfterFinished": count,
		}}},
		{batchv1.CronJobSpec{}, rule{required: "schedule jobTemplate", check: by(checkSchedule), formats: formats{
			"successfulJobsHistoryLimit": count, "failedJobsHistoryLimit": count,
		}}},
	}
}

func isZero(share *intstr.IntOrString) bool {
	return share != nil && strings.TrimSuffix(share.String(), "%") == "0"
}

func checkDaemonSet(s *appsv1.DaemonSetSpec, at *field.Path) field.ErrorList {
	errs := checkWorkload(s.Selector, &s.Template, nil, at)
	if r := s.UpdateStrategy.RollingUpdate; r != nil && s.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType {
		surges := r.MaxSurge != nil && !isZero(r.MaxSurge)
		errs = append(errs, unless(surges == isZero(r.MaxUnavailable), at.Child("updateStrategy", "rollingUpdate"), nil,
			"exactly one of maxUnavailable and maxSurge must be 0")...)
	}
	return errs
}

func checkDeployment(s *appsv1.DeploymentSpec, at *field.Path) field.ErrorList {
	errs := checkWorkload(s.Selector, &s.Template, nil, at)
	if s.Strategy.Type == appsv1.RecreateDeploymentStrategyType && s.Strategy.RollingUpdate != nil {
		errs = append(errs, field.Forbidden(at.Child("strategy", "rollingUpdate"), "the type Recreate has none"))
	}
	return errs
}

func checkStatefulSet(s *appsv1.StatefulSetSpec, at *field.Path) field.ErrorList {
	var claims []string
	for _, claim := range s.VolumeClaimTemplates {
		claims = append(claims, claim.Name)
	}
	return checkWorkload(s.Selector, &s.Template, claims, at)
}

// checkWorkload checks a kind whose pods run for good. claims has the volumes that the kind itself gives them.
func checkWorkload(selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, claims []string, at *field.Path) field.ErrorList {
	errs := checkMounts(&template.Spec, claims, at.Child("template", "spec"))
	if policy := template.Spec.RestartPolicy; policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure {
		errs = append(errs, field.Invalid(at.Child("template", "spec", "restartPolicy"), string(policy), "this kind takes only Always"))
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	switch {
	case err != nil: // the rule for selectors tells why
	case parsed.Empty():
		errs = append(errs, field.Invalid(at.Child("selector"), nil, "must select some label"))
	case !parsed.Matches(labels.Set(template.Labels)):
		errs = append(errs, field.Invalid(at.Child("selector"), parsed.String(), "it does not match the labels of the pod template"))
	}
	return errs
}

func checkJob(s *batchv1.JobSpec, at *field.Path) field.ErrorList {
	at = at.Child("template", "spec")
	errs := checkMounts(&s.Template.Spec, nil, at)
	if policy := s.Template.Spec.RestartPolicy; policy == "" || policy == corev1.RestartPolicyAlways {
		errs = append(errs, field.Invalid(at.Child("restartPolicy"), "Always", "a Job needs OnFailure or Never"))
	}
	return errs
}

func checkSchedule(s *batchv1.CronJobSpec, at *field.Path) field.ErrorList {
	if strings.Contains(s.Schedule, "TZ") { // the parser would read the machine's time zones
		return nil
	}
	if _, err := cron.ParseStandard(s.Schedule); err != nil {
		return field.ErrorList{field.Invalid(at.Child("schedule"), s.Schedule, err.Error())}
	}
	return nil
}

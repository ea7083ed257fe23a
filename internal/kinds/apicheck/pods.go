package apicheck

import (
	"reflect"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// podRules has the rules for pods, and for the kinds that make them.
func podRules() []typeRule {
	const workload = "selector template"
	return []typeRule{
		{corev1.PodTemplateSpec{}, rule{required: "spec"}},
		{corev1.PodSpec{}, rule{required: "containers", check: by(checkPod)}},
		{corev1.Container{}, rule{required: "name image", check: by(checkContainer)}},
		{corev1.ContainerPort{}, rule{required: "containerPort", check: by(checkContainerPort)}},
		{corev1.EnvVar{}, rule{required: "name", check: by(checkEnv)}},
		{corev1.EnvFromSource{}, rule{oneOf: "configMapRef secretRef"}},
		{corev1.SecretKeySelector{}, rule{required: "name key"}},
		{corev1.ConfigMapKeySelector{}, rule{required: "name key"}},
		{corev1.VolumeMount{}, rule{required: "name mountPath"}},
		{corev1.Volume{}, rule{required: "name", check: by(checkVolume)}},
		{corev1.HostPathVolumeSource{}, rule{required: "path"}},
		{corev1.ConfigMapVolumeSource{}, rule{required: "name"}},
		{corev1.SecretVolumeSource{}, rule{required: "secretName"}},
		{corev1.PersistentVolumeClaimVolumeSource{}, rule{required: "claimName"}},
		{corev1.Probe{}, rule{oneOf: "exec httpGet tcpSocket grpc", notNegative: "initialDelaySeconds timeoutSeconds periodSeconds failureThreshold"}},
		{corev1.HTTPGetAction{}, rule{check: by(func(a *corev1.HTTPGetAction, at *field.Path) field.ErrorList {
			return checkPort(a.Port, at.Child("port"))
		})}},
		{corev1.TCPSocketAction{}, rule{check: by(func(a *corev1.TCPSocketAction, at *field.Path) field.ErrorList {
			return checkPort(a.Port, at.Child("port"))
		})}},
		{corev1.ResourceRequirements{}, rule{check: by(checkResources)}},
		{corev1.Toleration{}, rule{check: by(checkToleration)}},
		{corev1.PodAffinityTerm{}, rule{required: "topologyKey"}},
		{corev1.TopologySpreadConstraint{}, rule{required: "maxSkew topologyKey whenUnsatisfiable"}},
		{appsv1.DeploymentSpec{}, rule{required: workload, notNegative: "replicas minReadySeconds revisionHistoryLimit", check: by(checkDeployment)}},
		{appsv1.StatefulSetSpec{}, rule{required: workload, notNegative: "replicas minReadySeconds", check: by(checkStatefulSet)}},
		{appsv1.DaemonSetSpec{}, rule{required: workload, check: by(func(s *appsv1.DaemonSetSpec, at *field.Path) field.ErrorList {
			return checkWorkload(s.Selector, &s.Template, nil, at)
		})}},
		{appsv1.ReplicaSetSpec{}, rule{required: workload, notNegative: "replicas", check: by(func(s *appsv1.ReplicaSetSpec, at *field.Path) field.ErrorList {
			return checkWorkload(s.Selector, &s.Template, nil, at)
		})}},
		{batchv1.JobSpec{}, rule{required: "template", notNegative: "parallelism completions backoffLimit ttlSecondsAfterFinished", check: by(checkJob)}},
		{batchv1.CronJobSpec{}, rule{required: "schedule jobTemplate", check: by(checkSchedule)}},
	}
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

// checkMounts wants a volume for each mount.
func checkMounts(pod *corev1.PodSpec, volumes []string, at *field.Path) (errs field.ErrorList) {
	for _, volume := range pod.Volumes {
		volumes = append(volumes, volume.Name)
	}
	for key, containers := range map[string][]corev1.Container{"containers": pod.Containers, "initContainers": pod.InitContainers} {
		for i, container := range containers {
			for j, mount := range container.VolumeMounts {
				if mount.Name != "" && !slices.Contains(volumes, mount.Name) {
					errs = append(errs, field.Invalid(at.Child(key).Index(i).Child("volumeMounts").Index(j).Child("name"), mount.Name, "the pod has no such volume"))
				}
			}
		}
	}
	return errs
}

func checkPod(pod *corev1.PodSpec, at *field.Path) field.ErrorList {
	errs := metavalidation.ValidateLabels(pod.NodeSelector, at.Child("nodeSelector"))
	if at.String() == "spec" { // a bare pod, which no workload's rule covers
		errs = append(errs, checkMounts(pod, nil, at)...)
	}
	for key, name := range map[string]string{"serviceAccountName": pod.ServiceAccountName, "priorityClassName": pod.PriorityClassName} {
		if name != "" {
			errs = append(errs, invalid(at.Child(key), name, validation.IsDNS1123Subdomain)...)
		}
	}
	for i, first := range pod.InitContainers {
		if slices.ContainsFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == first.Name }) {
			errs = append(errs, field.Duplicate(at.Child("initContainers").Index(i).Child("name"), first.Name))
		}
	}
	return errs
}

func checkContainer(c *corev1.Container, at *field.Path) field.ErrorList {
	errs := invalid(at.Child("name"), c.Name, validation.IsDNS1123Label)
	return append(errs, repeatedNames(c.Ports, func(p corev1.ContainerPort) string { return p.Name }, at.Child("ports"))...)
}

// repeatedNames finds the items of a list that have the name of an earlier one.
func repeatedNames[T any](items []T, nameOf func(T) string, at *field.Path) (errs field.ErrorList) {
	seen := map[string]bool{}
	for i, item := range items {
		name := nameOf(item)
		if name != "" && seen[name] {
			errs = append(errs, field.Duplicate(at.Index(i).Child("name"), name))
		}
		seen[name] = true
	}
	return errs
}

func checkContainerPort(p *corev1.ContainerPort, at *field.Path) field.ErrorList {
	errs := invalid(at.Child("containerPort"), int(p.ContainerPort), validation.IsValidPortNum)
	if p.HostPort != 0 {
		errs = append(errs, invalid(at.Child("hostPort"), int(p.HostPort), validation.IsValidPortNum)...)
	}
	if p.Name != "" {
		errs = append(errs, invalid(at.Child("name"), p.Name, validation.IsValidPortName)...)
	}
	return errs
}

func checkPort(port intstr.IntOrString, at *field.Path) field.ErrorList {
	if port.Type == intstr.String {
		return invalid(at, port.StrVal, validation.IsValidPortName)
	}
	return invalid(at, int(port.IntVal), validation.IsValidPortNum)
}

func checkEnv(env *corev1.EnvVar, at *field.Path) field.ErrorList {
	if env.Value != "" && env.ValueFrom != nil {
		return field.ErrorList{field.Forbidden(at.Child("valueFrom"), "the variable has a value too")}
	}
	return invalid(at.Child("name"), env.Name, validation.IsRelaxedEnvVarName)
}

func checkVolume(v *corev1.Volume, at *field.Path) field.ErrorList {
	errs := invalid(at.Child("name"), v.Name, validation.IsDNS1123Label)
	sources := 0
	for _, source := range reflect.ValueOf(v.VolumeSource).Fields() {
		if !source.IsZero() {
			sources++
		}
	}
	if sources > 1 {
		errs = append(errs, field.Forbidden(at, "a volume has only one source"))
	}
	return errs
}

func checkResources(r *corev1.ResourceRequirements, at *field.Path) (errs field.ErrorList) {
	isExtended := func(name corev1.ResourceName) bool {
		return strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
	}
	isHugePages := func(name corev1.ResourceName) bool {
		return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
	}
	standard := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage}
	for key, list := range map[string]corev1.ResourceList{"limits": r.Limits, "requests": r.Requests} {
		for name, amount := range list {
			switch at := at.Child(key, string(name)); {
			case !strings.Contains(string(name), "/") && !isHugePages(name) && !slices.Contains(standard, name):
				errs = append(errs, field.Invalid(at, nil, "a resource is cpu, memory, ephemeral-storage, hugepages-<size> or <domain>/<name>"))
			case amount.Sign() < 0:
				errs = append(errs, field.Invalid(at, amount.String(), "must not be negative"))
			case isExtended(name) && amount.MilliValue()%1000 != 0:
				errs = append(errs, field.Invalid(at, amount.String(), "must be a whole number"))
			}
		}
	}
	for name, request := range r.Requests {
		switch limit, limited := r.Limits[name]; {
		case (isExtended(name) || isHugePages(name)) && (!limited || request.Cmp(limit) != 0):
			errs = append(errs, field.Invalid(at.Child("requests", string(name)), request.String(), "must have an equal limit"))
		case limited && request.Cmp(limit) > 0:
			errs = append(errs, field.Invalid(at.Child("requests", string(name)), request.String(), "must not be more than the limit of "+limit.String()))
		}
	}
	return errs
}

func checkToleration(t *corev1.Toleration, at *field.Path) field.ErrorList {
	switch {
	case t.Key == "" && t.Operator != corev1.TolerationOpExists:
		return field.ErrorList{field.Invalid(at.Child("operator"), string(t.Operator), "must be Exists where there is no key")}
	case t.Operator == corev1.TolerationOpExists && t.Value != "":
		return field.ErrorList{field.Invalid(at.Child("value"), t.Value, "the operator Exists takes no value")}
	}
	return nil
}

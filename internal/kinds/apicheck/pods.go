package apicheck

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"
)

// podRules has the rules for pods.
func podRules() []typeRule {
	user := formats{"runAsUser": count, "runAsGroup": count}
	selected := rule{required: "name key", formats: formats{"name": dnsName, "key": dataKey}}
	return []typeRule{
		{corev1.PodTemplateSpec{}, rule{required: "spec"}},
		{corev1.PodSpec{}, rule{required: "containers", check: by(checkPod), formats: formats{
			"serviceAccountName": dnsName, "priorityClassName": dnsName, "runtimeClassName": dnsName, "hostname": dnsLabel, "subdomain": dnsLabel,
		}}},
		{corev1.Container{}, rule{required: "name image", formats: formats{"name": dnsLabel}, check: by(checkContainer)}},
		{corev1.ContainerPort{}, rule{required: "containerPort", formats: formats{"containerPort": portValue, "hostPort": portValue, "name": portName}}},
		{corev1.EnvVar{}, rule{required: "name", formats: formats{"name": text(validation.IsRelaxedEnvVarName)}, check: by(checkEnv)}},
		{corev1.EnvFromSource{}, rule{oneOf: "configMapRef secretRef"}},
		{corev1.ConfigMapEnvSource{}, rule{required: "name", formats: formats{"name": dnsName}}},
		{corev1.SecretEnvSource{}, rule{required: "name", formats: formats{"name": dnsName}}},
		{corev1.SecretKeySelector{}, selected},
		{corev1.ConfigMapKeySelector{}, selected},
		{corev1.ObjectFieldSelector{}, rule{required: "fieldPath", formats: formats{"fieldPath": podField}}},
		{corev1.VolumeMount{}, rule{required: "name mountPath", formats: formats{"subPath": relativePath}}},
		{corev1.Volume{}, rule{required: "name", formats: formats{"name": dnsLabel}, check: by(checkVolume)}},
		{corev1.HostPathVolumeSource{}, rule{required: "path", check: by(checkHostPath)}},
		{corev1.ConfigMapVolumeSource{}, rule{required: "name", formats: formats{"defaultMode": fileMode}}},
		{corev1.SecretVolumeSource{}, rule{required: "secretName", formats: formats{"defaultMode": fileMode}}},
		{corev1.KeyToPath{}, rule{required: "key path", formats: formats{"path": relativePath, "mode": fileMode}}},
		{corev1.PersistentVolumeClaimVolumeSource{}, rule{required: "claimName"}},
		{corev1.Probe{}, rule{oneOf: "exec httpGet tcpSocket grpc", formats: formats{
			"initialDelaySeconds": count, "timeoutSeconds": count, "periodSeconds": count, "successThreshold": count, "failureThreshold": count,
		}}},
		{corev1.LifecycleHandler{}, rule{oneOf: "exec httpGet tcpSocket sleep"}},
		{corev1.ExecAction{}, rule{required: "command"}},
		{corev1.HTTPGetAction{}, rule{required: "port", formats: formats{"port": port}}},
		{corev1.TCPSocketAction{}, rule{required: "port", formats: formats{"port": port}}},
		{corev1.ResourceRequirements{}, rule{check: by(checkResources)}},
		{corev1.SecurityContext{}, rule{formats: user, check: by(checkPrivileges)}},
		{corev1.PodSecurityContext{}, rule{formats: formats{"runAsUser": count, "runAsGroup": count, "fsGroup": count}}},
		{corev1.SeccompProfile{}, rule{required: "type"}},
		{corev1.Toleration{}, rule{formats: formats{"key": labelKey, "value": text(content.IsLabelValue)}, check: by(checkToleration)}},
		{corev1.NodeSelector{}, rule{required: "nodeSelectorTerms", check: by(checkNodeSelector)}},
		{corev1.NodeSelectorRequirement{}, rule{required: "key operator", formats: formats{"key": labelKey}}},
		{corev1.PreferredSchedulingTerm{}, rule{required: "weight", formats: formats{"weight": between(1, 100)}}},
		{corev1.WeightedPodAffinityTerm{}, rule{required: "weight podAffinityTerm", formats: formats{"weight": between(1, 100)}}},
		{corev1.PodAffinityTerm{}, rule{required: "topologyKey", formats: formats{"topologyKey": labelKey}}},
		{corev1.TopologySpreadConstraint{}, rule{required: "maxSkew topologyKey whenUnsatisfiable", formats: formats{"maxSkew": positive}}},
	}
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
	for i, c := range pod.Containers {
		for j, p := range c.Ports {
			errs = append(errs, unless(!pod.HostNetwork || p.HostPort == 0 || p.HostPort == p.ContainerPort,
				at.Child("containers").Index(i).Child("ports").Index(j).Child("hostPort"), p.HostPort, "with hostNetwork it must be the containerPort")...)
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
	errs := repeatedNames(c.Ports, func(p corev1.ContainerPort) string { return p.Name }, at.Child("ports"))
	for key, probe := range map[string]*corev1.Probe{"livenessProbe": c.LivenessProbe, "startupProbe": c.StartupProbe} {
		if probe != nil && probe.SuccessThreshold > 1 {
			errs = append(errs, field.Invalid(at.Child(key, "successThreshold"), probe.SuccessThreshold, "must be 1"))
		}
	}
	return errs
}

// repeatedNames finds the items of a list that have the name of an earlier one.
func repeatedNames[T any](items []T, nameOf func(T) string, at *field.Path) (errs field.ErrorList) {
	seen := map[string]bool{}
	for i, item := range items {
		name := nameOf(item)
		if name != "" && seen[name] {
			errs = append(errs, field.Duplicate(at.Index(i), name))
		}
		seen[name] = true
	}
	return errs
}

func checkEnv(env *corev1.EnvVar, at *field.Path) field.ErrorList {
	return unless(env.Value == "" || env.ValueFrom == nil, at.Child("valueFrom"), nil, "the variable has a value too")
}

func checkPrivileges(c *corev1.SecurityContext, at *field.Path) field.ErrorList {
	return unless(!ptr.Deref(c.Privileged, false) || ptr.Deref(c.AllowPrivilegeEscalation, true), at.Child("privileged"), true, "allowPrivilegeEscalation is false")
}

func checkNodeSelector(s *corev1.NodeSelector, at *field.Path) field.ErrorList {
	if _, err := nodeaffinity.NewNodeSelector(s); err != nil {
		return field.ErrorList{field.Invalid(at, nil, err.Error())}
	}
	return nil
}

func checkHostPath(v *corev1.HostPathVolumeSource, at *field.Path) field.ErrorList {
	choices := []corev1.HostPathType{"", "DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"}
	if kind := ptr.Deref(v.Type, ""); !slices.Contains(choices, kind) {
		return field.ErrorList{field.NotSupported(at.Child("type"), string(kind), choices[1:])}
	}
	return nil
}

func checkVolume(v *corev1.Volume, at *field.Path) field.ErrorList {
	sources := 0
	for _, source := range reflect.ValueOf(v.VolumeSource).Fields() {
		if !source.IsZero() {
			sources++
		}
	}
	return unless(sources <= 1, at, nil, "a volume has only one source")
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

package apicheck

import (
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	netutils "k8s.io/utils/net"
	"k8s.io/utils/ptr"
)

// kindRules has the rules for the kinds that make no pods.
func kindRules() []typeRule {
	return []typeRule{
		{metav1.ObjectMeta{}, rule{check: by(checkObjectMeta)}},
		{metav1.LabelSelector{}, rule{check: by(func(s *metav1.LabelSelector, at *field.Path) field.ErrorList {
			return metavalidation.ValidateLabelSelector(s, metavalidation.LabelSelectorValidationOptions{}, at)
		})}},
		{corev1.ConfigMap{}, rule{check: by(checkConfigMap)}},
		{corev1.Secret{}, rule{check: by(checkSecret)}},
		{corev1.ServiceSpec{}, rule{check: by(checkService)}},
		{corev1.ServicePort{}, rule{required: "port", formats: formats{"port": portValue, "nodePort": portValue, "name": dnsLabel}, check: by(checkTargetPort)}},
		{corev1.PersistentVolumeClaimSpec{}, rule{required: "accessModes", check: by(checkClaim)}},
		{networkingv1.IngressSpec{}, rule{formats: formats{"ingressClassName": dnsName}, check: by(checkIngress)}},
		{networkingv1.HTTPIngressPath{}, rule{required: "pathType backend", check: by(checkIngressPath)}},
		{networkingv1.NetworkPolicyPeer{}, rule{check: by(func(p *networkingv1.NetworkPolicyPeer, at *field.Path) field.ErrorList {
			return unless((p.IPBlock == nil) != (p.PodSelector == nil && p.NamespaceSelector == nil), at, nil, "must have either an ipBlock or selectors")
		})}},
		{networkingv1.IPBlock{}, rule{required: "cidr", check: by(checkIPBlock)}},
		{rbacv1.PolicyRule{}, rule{required: "verbs", oneOf: "resources nonResourceURLs", check: by(checkPolicyRule)}},
		{rbacv1.RoleRef{}, rule{required: "kind name", check: by(checkRoleRef)}},
		{rbacv1.Subject{}, rule{required: "kind name", check: by(checkSubject)}},
		{rbacv1.ClusterRoleBinding{}, rule{required: "roleRef", check: by(checkClusterRoleBinding)}},
		{policyv1.PodDisruptionBudgetSpec{}, rule{formats: formats{"minAvailable": share, "maxUnavailable": share}, check: by(checkBudget)}},
		{autoscalingv2.HorizontalPodAutoscalerSpec{}, rule{required: "scaleTargetRef maxReplicas", formats: formats{"minReplicas": count}, check: by(checkAutoscaler)}},
		{autoscalingv2.MetricSpec{}, rule{required: "type", oneOf: "object pods resource containerResource external"}},
		{autoscalingv2.MetricTarget{}, rule{required: "type", formats: formats{"averageUtilization": positive}, check: by(checkMetricTarget)}},
	}
}

// unless returns an error for a field, unless it is as it must be.
func unless(holds bool, at *field.Path, value any, reason string) field.ErrorList {
	if holds {
		return nil
	}
	return field.ErrorList{field.Invalid(at, value, reason)}
}

func checkConfigMap(c *corev1.ConfigMap, _ *field.Path) field.ErrorList {
	return checkData(c.Data, c.BinaryData)
}

func checkSecret(s *corev1.Secret, _ *field.Path) field.ErrorList {
	errs := checkData(s.StringData, s.Data)
	needed := map[corev1.SecretType][]string{
		corev1.SecretTypeTLS:              {corev1.TLSCertKey, corev1.TLSPrivateKeyKey},
		corev1.SecretTypeDockerConfigJson: {corev1.DockerConfigJsonKey},
		corev1.SecretTypeSSHAuth:          {corev1.SSHAuthPrivateKey},
	}
	for _, key := range needed[s.Type] {
		_, asBytes := s.Data[key]
		if _, asText := s.StringData[key]; !asBytes && !asText {
			errs = append(errs, field.Required(field.NewPath("data").Key(key), "the type "+string(s.Type)+" needs it"))
		}
	}
	return errs
}

func checkData(texts map[string]string, binaries map[string][]byte) (errs field.ErrorList) {
	at, size := field.NewPath("data"), 0
	for key, text := range texts {
		errs = append(errs, invalid(at.Key(key), key, validation.IsConfigMapKey)...)
		size += len(text)
	}
	for key, binary := range binaries {
		errs = append(errs, invalid(at.Key(key), key, validation.IsConfigMapKey)...)
		size += len(binary)
	}
	return append(errs, unless(size <= corev1.MaxSecretSize, at, nil, "must not be larger than 1 MiB")...)
}

func checkService(s *corev1.ServiceSpec, at *field.Path) field.ErrorList {
	errs := metavalidation.ValidateLabels(s.Selector, at.Child("selector"))
	errs = append(errs, repeatedNames(s.Ports, func(p corev1.ServicePort) string { return p.Name }, at.Child("ports"))...)
	isHeadless := s.ClusterIP == corev1.ClusterIPNone
	isInternal := s.Type == "" || s.Type == corev1.ServiceTypeClusterIP
	switch {
	case s.Type == corev1.ServiceTypeExternalName && s.ExternalName == "":
		errs = append(errs, field.Required(at.Child("externalName"), ""))
	case s.Type == corev1.ServiceTypeExternalName:
	case isHeadless:
		errs = append(errs, unless(isInternal, at.Child("clusterIP"), s.ClusterIP, "only the type ClusterIP can be headless")...)
	case len(s.Ports) == 0:
		errs = append(errs, field.Required(at.Child("ports"), ""))
	case s.ClusterIP != "":
		errs = append(errs, unless(netutils.ParseIPSloppy(s.ClusterIP) != nil, at.Child("clusterIP"), s.ClusterIP, "must be an address, or None")...)
	}
	if isInternal && len(s.ExternalIPs) == 0 && s.ExternalTrafficPolicy != "" {
		errs = append(errs, field.Forbidden(at.Child("externalTrafficPolicy"), "the Service cannot be reached from outside"))
	}
	for i, port := range s.Ports {
		if port.Name == "" && len(s.Ports) > 1 {
			errs = append(errs, field.Required(at.Child("ports").Index(i).Child("name"), "the Service has several ports"))
		}
		errs = append(errs, unless(port.NodePort == 0 || !isInternal, at.Child("ports").Index(i).Child("nodePort"), port.NodePort, "the type ClusterIP has none")...)
	}
	return errs
}

func checkTargetPort(p *corev1.ServicePort, at *field.Path) field.ErrorList {
	if p.TargetPort == intstr.FromString("") { // which stands for the port itself
		return nil
	}
	return unless(p.TargetPort == intstr.FromInt32(0) || len(port(p.TargetPort)) == 0, at.Child("targetPort"), p.TargetPort.String(), "must be a port's number or name")
}

func checkClaim(s *corev1.PersistentVolumeClaimSpec, at *field.Path) field.ErrorList {
	return unless(s.Resources.Requests.Storage().Sign() > 0, at.Child("resources", "requests", "storage"), nil, "must be given, and be more than zero")
}

func checkIngress(s *networkingv1.IngressSpec, at *field.Path) field.ErrorList {
	return unless(len(s.Rules) > 0 || s.DefaultBackend != nil, at, nil, "must have rules or a defaultBackend")
}

func checkIngressPath(p *networkingv1.HTTPIngressPath, at *field.Path) field.ErrorList {
	mayBeEmpty := p.Path == "" && *p.PathType == networkingv1.PathTypeImplementationSpecific
	return unless(mayBeEmpty || strings.HasPrefix(p.Path, "/"), at.Child("path"), p.Path, "must start with a slash")
}

func checkIPBlock(b *networkingv1.IPBlock, at *field.Path) field.ErrorList {
	_, _, err := netutils.ParseCIDRSloppy(b.CIDR)
	return unless(err == nil, at.Child("cidr"), b.CIDR, "must be a prefix such as 10.0.0.0/8")
}

func checkPolicyRule(r *rbacv1.PolicyRule, at *field.Path) field.ErrorList {
	if len(r.Resources) > 0 && len(r.APIGroups) == 0 {
		return field.ErrorList{field.Required(at.Child("apiGroups"), `the core group is ""`)}
	}
	return nil
}

func checkRoleRef(r *rbacv1.RoleRef, at *field.Path) field.ErrorList {
	errs := unless(r.APIGroup == "" || r.APIGroup == rbacv1.GroupName, at.Child("apiGroup"), r.APIGroup, "must be "+rbacv1.GroupName)
	return append(errs, unless(r.Kind == "Role" || r.Kind == "ClusterRole", at.Child("kind"), r.Kind, "must be Role or ClusterRole")...)
}

func checkSubject(s *rbacv1.Subject, at *field.Path) field.ErrorList {
	if s.Kind == rbacv1.ServiceAccountKind {
		errs := invalid(at.Child("name"), s.Name, validation.IsDNS1123Subdomain)
		return append(errs, unless(s.APIGroup == "", at.Child("apiGroup"), s.APIGroup, "a ServiceAccount has none")...)
	}
	return unless(s.Kind == rbacv1.UserKind || s.Kind == rbacv1.GroupKind, at.Child("kind"), s.Kind, "must be ServiceAccount, User or Group")
}

func checkClusterRoleBinding(b *rbacv1.ClusterRoleBinding, _ *field.Path) field.ErrorList {
	errs := unless(b.RoleRef.Kind != "Role", field.NewPath("roleRef", "kind"), b.RoleRef.Kind, "must be ClusterRole")
	for i, subject := range b.Subjects {
		if subject.Kind == rbacv1.ServiceAccountKind && subject.Namespace == "" {
			errs = append(errs, field.Required(field.NewPath("subjects").Index(i).Child("namespace"), ""))
		}
	}
	return errs
}

func checkBudget(s *policyv1.PodDisruptionBudgetSpec, at *field.Path) field.ErrorList {
	return unless(s.MinAvailable == nil || s.MaxUnavailable == nil, at, nil, "must not have both minAvailable and maxUnavailable")
}

func checkAutoscaler(s *autoscalingv2.HorizontalPodAutoscalerSpec, at *field.Path) field.ErrorList {
	least, target := ptr.Deref(s.MinReplicas, 1), s.ScaleTargetRef
	needsNoPods := func(m autoscalingv2.MetricSpec) bool { return m.Object != nil || m.External != nil }
	return slices.Concat(
		unless(least <= s.MaxReplicas, at.Child("maxReplicas"), s.MaxReplicas, "must not be less than minReplicas"),
		unless(least > 0 || slices.ContainsFunc(s.Metrics, needsNoPods), at.Child("minReplicas"), least, "no metric can be read without pods"),
		unless(target.APIVersion != "" || target.Kind == "ReplicationController", at.Child("scaleTargetRef", "apiVersion"), "", "must name the target's group"),
	)
}

func checkMetricTarget(t *autoscalingv2.MetricTarget, at *field.Path) field.ErrorList {
	return unless(t.Value != nil || t.AverageValue != nil || t.AverageUtilization != nil, at, nil, "must have a value, an averageValue or an averageUtilization")
}

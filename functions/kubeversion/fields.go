package kubeversion

import (
	"slices"
	"strings"

	"github.com/specialize/specialize/lib/krm"
)

// newField is a field that older servers drop or refuse.
type newField struct {
	// path leads from the top of its section. "[]" is each item of a list, "*" each value of a map, and "a|b" either key.
	path string
	// known is the first release whose schema has the field, behind the gate, and since the first that keeps it by default.
	known, since release
	gate         string
	// loss is what would happen without the field, which makes it an error. It is empty where the field only tunes.
	loss string
	// same is the value, as JSON, that asks for what older servers do anyway.
	same string
	// when, if set, limits the row to some values. Of the rows for one path, the first that applies is used.
	when func(hit) bool
	// instead, if set, says the same in an older way, or tells the user how to.
	instead func(*fitting, hit)
}

func (row *newField) support() support { return support{row.known, row.since, row.gate} }

// sctp is the row for a port's protocol.
func sctp(path string) newField {
	return newField{path: path, known: 12, since: 19, gate: "SCTPSupport", when: is("SCTP"), loss: "the protocol SCTP would be refused"}
}

// fileOwner is the row for the user who owns a volume's files.
func fileOwner(path string) newField {
	return newField{path: path, known: 37, since: never, gate: "AtomicWriteVolumeUserFields", loss: "the files would have another owner"}
}

const noGang = "the pods would start without their gang"

const (
	anyContainer = "containers|initContainers|ephemeralContainers[]."
	anyProbe     = anyContainer + "livenessProbe|readinessProbe|startupProbe."
	anyHook      = anyContainer + "lifecycle.postStart|preStop."
	requiredTerm = "affinity.podAffinity|podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[]."
	softTerm     = "affinity.podAffinity|podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm."
	anySpread    = "topologySpreadConstraints[]."
)

// podFields start at a pod's spec. seccompProfile and appArmorProfile are in profiles.go.
func podFields() []newField {
	const hostProcess, dra = "the container would not run on the host", "the pod would run without its devices"
	return []newField{
		{path: "topologySpreadConstraints", known: 16, since: 18, gate: "EvenPodsSpread"},
		{path: anyContainer + "startupProbe", known: 16, since: 18, gate: "StartupProbe", when: beside("livenessProbe"), loss: "the liveness probe would kill a container that is still starting"},
		{path: anyContainer + "startupProbe", known: 16, since: 18, gate: "StartupProbe"},
		{path: "overhead", known: 16, since: 18, gate: "PodOverhead"},
		{path: "preemptionPolicy", known: 15, since: 19, gate: "NonPreemptingPriority", same: `"PreemptLowerPriority"`, loss: "the pod would evict others"},
		sctp(anyContainer + "ports[].protocol"),
		{path: "securityContext.fsGroupChangePolicy", known: 18, since: 20, gate: "ConfigurableFSGroupPolicy"},
		{path: "setHostnameAsFQDN", known: 19, since: 20, gate: "SetHostnameAsFQDN", same: "false", loss: "the pod would have another host name"},
		{path: "volumes[].ephemeral", known: 19, since: 21, gate: "GenericEphemeralVolume", loss: "the pod would not get its volume"},
		{path: requiredTerm + "namespaceSelector", known: 21, since: 22, gate: "PodAffinityNamespaceSelector", loss: "the term would cover other namespaces than meant"},
		{path: softTerm + "namespaceSelector", known: 21, since: 22, gate: "PodAffinityNamespaceSelector", loss: "the term would cover other namespaces than meant"},
		{path: "securityContext.windowsOptions.hostProcess", known: 22, since: 23, gate: "WindowsHostProcessContainers", same: "false", loss: hostProcess},
		{path: anyContainer + "securityContext.windowsOptions.hostProcess", known: 22, since: 23, gate: "WindowsHostProcessContainers", same: "false", loss: hostProcess},
		{path: "os", known: 23, since: 24, gate: "IdentifyPodOS"},
		{path: anyProbe + "grpc", known: 23, since: 24, gate: "GRPCContainerProbe", loss: "the probe would have no handler"},
		{path: anyProbe + "terminationGracePeriodSeconds", known: 21, since: 25, gate: "ProbeTerminationGracePeriod"},
		{path: anySpread + "nodeAffinityPolicy|nodeTaintsPolicy", known: 25, since: 26, gate: "NodeInclusionPolicyInPodTopologySpread"},
		{path: anySpread + "minDomains", known: 24, since: 27, gate: "MinDomainsInPodTopologySpread"},
		{path: anySpread + "matchLabelKeys", known: 25, since: 27, gate: "MatchLabelKeysInPodTopologySpread"},
		{path: "schedulingGates", known: 26, since: 27, gate: "PodSchedulingReadiness", loss: "the pod would start at once"},
		{path: "initContainers[].restartPolicy", known: 28, since: 29, gate: "SidecarContainers", when: is("Always"), loss: "the sidecar would block start-up for good"},
		{path: anyHook + "sleep", known: 29, since: 30, gate: "PodLifecycleSleepAction", loss: "the hook would have no handler"},
		{path: anyHook + "sleep", known: 32, since: 33, gate: "PodLifecycleSleepActionAllowZero", when: noSeconds, loss: "a sleep of 0 seconds would be refused"},
		{path: requiredTerm + "matchLabelKeys|mismatchLabelKeys", known: 29, since: 31, gate: "MatchLabelKeysInPodAffinity", loss: "the term would match other pods than meant"},
		{path: softTerm + "matchLabelKeys|mismatchLabelKeys", known: 29, since: 31, gate: "MatchLabelKeysInPodAffinity"},
		{path: anyContainer + "volumeMounts[].recursiveReadOnly", known: 30, since: 31, gate: "RecursiveReadOnlyMounts", when: is("Enabled"), loss: "mounts below this one would be writable"},
		{path: anyContainer + "volumeMounts[].recursiveReadOnly", known: 30, since: 31, gate: "RecursiveReadOnlyMounts", same: `"Disabled"`},
		{path: "hostUsers", known: 25, since: 33, gate: "UserNamespacesSupport", same: "true", loss: "the pod would lose the isolation of its user namespace"},
		{path: anyContainer + "resizePolicy", known: 27, since: 33, gate: "InPlacePodVerticalScaling"},
		{path: "securityContext.supplementalGroupsPolicy", known: 31, since: 33, gate: "SupplementalGroupsPolicy", same: `"Merge"`, loss: "processes would also get the groups that the image defines"},
		{path: "securityContext.seLinuxChangePolicy", known: 32, since: 33, gate: "SELinuxChangePolicy"},
		{path: anyContainer + "securityContext.procMount", known: 12, since: 33, gate: "ProcMountType", same: `"Default"`, loss: "/proc would stay masked"},
		{path: "resourceClaims", known: 26, since: 34, gate: "DynamicResourceAllocation", loss: dra},
		{path: anyContainer + "resources.claims", known: 26, since: 34, gate: "DynamicResourceAllocation", loss: dra},
		{path: "resources", known: 32, since: 34, gate: "PodLevelResources", same: "{}", loss: "the pod would run without these requests and limits"},
		{path: "volumes[].image", known: 31, since: 35, gate: "ImageVolume", loss: "the volume would be empty or missing"},
		{path: anyContainer + "restartPolicy|restartPolicyRules", known: 34, since: 35, gate: "ContainerRestartRules", when: notSidecar, loss: "the container would restart by the pod's policy"},
		{path: "hostnameOverride", known: 34, since: 35, gate: "HostnameOverride", loss: "the pod would have another host name"},
		{path: anyContainer + "env[].valueFrom.fileKeyRef", known: 34, since: 35, gate: "EnvFiles", loss: "the variable would have no value"},
		{path: "volumes[].projected.sources[].clusterTrustBundle", known: 29, since: 37, gate: "ClusterTrustBundleProjection", loss: "the volume would lack the bundle"},
		{path: "volumes[].projected.sources[].podCertificate", known: 34, since: 37, gate: "PodCertificateRequest", loss: "the volume would lack the certificate"},
		{path: anyContainer + "lifecycle.stopSignal", known: 33, since: never, gate: "ContainerStopSignals", loss: "the container would be stopped by another signal"},
		{path: "workloadRef", known: 35, since: never, gate: "GenericWorkload", loss: noGang},
		{path: "schedulingGroup", known: 36, since: never, gate: "GenericWorkload", loss: noGang},
		{path: "evictionResponders", known: 37, since: never, gate: "EvictionRequestAPI", loss: "the pod would be evicted without asking them"},
		{path: "volumes[].emptyDir.mode", known: 37, since: never, gate: "EmptyDirVolumeMode", loss: "the volume would have other permissions"},
		fileOwner("volumes[].configMap|secret|downwardAPI|projected.defaultUser"),
		fileOwner("volumes[].configMap|secret|downwardAPI.items[].user"),
		fileOwner("volumes[].projected.sources[].configMap|secret|downwardAPI.items[].user"),
		fileOwner("volumes[].projected.sources[].serviceAccountToken.user"),
		{path: anyContainer + "volumeMounts[].bindMountOptions", known: 37, since: never, gate: "VolumeBindMountOptions", loss: "the volume would be mounted without them"},
		{path: anyProbe + "grpc.mode", known: 37, since: never, gate: "GRPCContainerProbeTLS", loss: "the probe would not use TLS"},
		{path: anyProbe + "httpGet.protocol", known: 37, since: never, gate: "H2CContainerProbe", loss: "the probe would use HTTP/1.1"},
	}
}

// jobFields start at a Job's spec.
func jobFields() []newField {
	return []newField{
		{path: "ttlSecondsAfterFinished", known: 12, since: 21, gate: "TTLAfterFinished"},
		{path: "suspend", known: 21, since: 22, gate: "SuspendJob", same: "false", loss: "the suspended Job would run"},
		{path: "completionMode", known: 21, since: 22, gate: "IndexedJob", same: `"NonIndexed"`, loss: "the pods would get no index"},
		{path: "podFailurePolicy", known: 25, since: 26, gate: "JobPodFailurePolicy", loss: "every failure would count, and be retried, alike"},
		{path: "backoffLimitPerIndex|maxFailedIndexes", known: 28, since: 29, gate: "JobBackoffLimitPerIndex", loss: "one failing index would end the whole Job"},
		{path: "podReplacementPolicy", known: 28, since: 29, gate: "JobPodReplacementPolicy", same: `"TerminatingOrFailed"`, loss: "a replacement would start while the old pod still runs"},
		{path: "successPolicy", known: 30, since: 31, gate: "JobSuccessPolicy", loss: "the Job would run until every index has succeeded"},
		{path: "managedBy", known: 30, since: 32, gate: "JobManagedBy", same: `"kubernetes.io/job-controller"`, loss: "the built-in controller would run the Job"},
		{path: "scheduling", known: 37, since: never, gate: "WorkloadWithJob", loss: noGang},
	}
}

// volumeFields start at the spec of a PersistentVolume, a claim or a claim's template.
func volumeFields() []newField {
	return []newField{
		{path: "dataSourceRef", known: 22, since: 24, gate: "AnyVolumeDataSource", loss: "the volume would start empty"},
		{path: "dataSourceRef.namespace", known: 26, since: never, gate: "CrossNamespaceVolumeDataSource", loss: "the volume would not get its data"},
		{path: "accessModes[]", known: 22, since: 27, gate: "ReadWriteOncePod", when: is("ReadWriteOncePod"), loss: "ReadWriteOncePod would be refused, and ReadWriteOnce lets the pods of one node share the volume"},
		{path: "csi.nodeExpandSecretRef", known: 25, since: 27, gate: "CSINodeExpandSecret"},
		{path: "volumeAttributesClassName", known: 29, since: 34, gate: "VolumeAttributesClass"},
	}
}

// schemaFields start at any level of a CustomResourceDefinition's schema.
func schemaFields() []newField {
	return []newField{
		{path: "nullable", known: 14, since: 14, same: "false", loss: "null would be refused"},
		{path: preserveUnknown + "|" + intOrString + "|x-kubernetes-embedded-resource", known: 15, since: 15},
		{path: "default", known: 15, since: 16, gate: "CustomResourceDefaulting", loss: "objects would lack the default"},
		{path: "x-kubernetes-list-type|x-kubernetes-list-map-keys", known: 16, since: 16},
		{path: "x-kubernetes-map-type", known: 17, since: 17},
		{path: "x-kubernetes-validations", known: 23, since: 25, gate: "CustomResourceValidationExpressions"},
		{path: "x-kubernetes-validations[].messageExpression", known: 27, since: 27},
		{path: "x-kubernetes-validations[].reason|fieldPath", known: 28, since: 28},
		{path: "x-kubernetes-validations[].optionalOldSelf", known: 29, since: 30, gate: "CRDValidationRatcheting", same: "false", loss: "the rule would not compile"},
	}
}

// kindFields start at the top of an object of the given kinds, in the version that the target serves.
func kindFields() map[string][]newField {
	const paths = "spec.rules[].http.paths[]."
	return map[string][]newField{
		"CronJob": {{path: "spec.timeZone", known: 24, since: 25, gate: "CronJobTimeZone", loss: "the job would run at another hour"}},
		"DaemonSet": {
			{path: "spec.updateStrategy.rollingUpdate.maxSurge", known: 21, since: 22, gate: "DaemonSetUpdateSurge", same: "0", instead: dropSurge},
		},
		"StatefulSet": {
			{path: "spec.minReadySeconds", known: 22, since: 23, gate: "StatefulSetMinReadySeconds", same: "0"},
			{path: "spec.ordinals", known: 26, since: 27, gate: "StatefulSetStartOrdinal", same: `{"start":0}`, loss: "the pods would have other names and volumes"},
			{path: "spec.persistentVolumeClaimRetentionPolicy", known: 23, since: 27, gate: "StatefulSetAutoDeletePVC"},
			{path: "spec.updateStrategy.rollingUpdate.maxUnavailable", known: 24, since: 37, gate: "MaxUnavailableStatefulSet", same: "1"},
		},
		"HorizontalPodAutoscaler": {
			{path: "spec.metrics[].object.averageValue", known: 12, since: 12, loss: "the metric would have no target"},
			{path: "spec.metrics[].object|pods.selector", known: 12, since: 12, loss: "the metric would cover other series"},
			{path: "spec.behavior", known: 18, since: 18},
			{path: "spec.metrics[].containerResource", known: 20, since: 27, gate: "HPAContainerMetrics", loss: "the workload would not scale on this metric"},
			{path: "spec.behavior.scaleUp|scaleDown.tolerance", known: 33, since: 35, gate: "HPAConfigurableTolerance"},
		},
		"PodDisruptionBudget": {{path: "spec.unhealthyPodEvictionPolicy", known: 26, since: 27, gate: "PDBUnhealthyPodEvictionPolicy"}},
		"PriorityClass": {
			{path: "preemptionPolicy", known: 15, since: 19, gate: "NonPreemptingPriority", same: `"PreemptLowerPriority"`, loss: "its pods would evict others"},
		},
		"ConfigMap Secret": {{path: "immutable", known: 18, since: 19, gate: "ImmutableEphemeralVolumes"}},
		"Endpoints":        {sctp("subsets[].ports[].protocol")},
		"Service": {
			sctp("spec.ports[].protocol"),
			{path: "spec.ports", known: 20, since: 24, gate: "MixedProtocolLBService", when: balancesMixedProtocols, instead: refuseMixedProtocols},
			{path: "spec.ports[].appProtocol", known: 18, since: 19, gate: "ServiceAppProtocol"},
			{path: "spec.ipFamilyPolicy", known: 20, since: 21, gate: "IPv6DualStack", when: is("RequireDualStack"), loss: "the Service would have one address family"},
			{path: "spec.ipFamilyPolicy|ipFamilies|clusterIPs", known: 20, since: 21, gate: "IPv6DualStack"},
			{path: "spec.loadBalancerClass", known: 21, since: 22, gate: "ServiceLoadBalancerClass", loss: "the default load balancer would expose the Service"},
			{path: "spec.allocateLoadBalancerNodePorts", known: 20, since: 22, gate: "ServiceLBNodePortControl", same: "true"},
			{path: "spec.internalTrafficPolicy", known: 21, since: 22, gate: "ServiceInternalTrafficPolicy", same: `"Cluster"`, loss: "traffic would leave its node"},
			{path: "spec.trafficDistribution", known: 30, since: 31, gate: "ServiceTrafficDistribution"},
			{path: "spec.trafficDistribution", known: 33, since: 34, gate: "PreferSameTrafficDistribution", when: is("PreferSameZone", "PreferSameNode")},
		},
		"EndpointSlice": {
			{path: "endpoints[].conditions.serving|terminating", known: 20, since: 22, gate: "EndpointSliceTerminatingCondition"},
			{path: "endpoints[].hints", known: 21, since: 24, gate: "TopologyAwareHints"},
			{path: "endpoints[].hints.forNodes", known: 33, since: 34, gate: "PreferSameTrafficDistribution"},
		},
		"NetworkPolicy": {
			sctp("spec.ingress|egress[].ports[].protocol"),
			{path: "spec.ingress|egress[].ports[].endPort", known: 21, since: 22, gate: "NetworkPolicyEndPort", loss: "only the first port of the range would be open"},
		},
		"Ingress": {
			{path: "spec.ingressClassName", known: 18, since: 18, instead: annotateIngressClass},
			{path: paths + "pathType", known: 18, since: 18, when: is("Exact"), loss: "the path would match more requests"},
			{path: paths + "pathType", known: 18, since: 18},
			{path: "spec.backend.resource", known: 18, since: 18, loss: "the backend would be refused"},
			{path: paths + "backend.resource", known: 18, since: 18, loss: "the backend would be refused"},
			{path: "spec.rules[].host", known: 18, since: 18, when: isWildcard, loss: "a wildcard host would be refused"},
		},
		"IngressClass": {
			{path: "spec.parameters.scope|namespace", known: 21, since: 22, gate: "IngressClassNamespacedParams", same: `"Cluster"`, loss: "the parameters would be sought outside their namespace"},
		},
		"MutatingWebhookConfiguration ValidatingWebhookConfiguration": {
			{path: "webhooks[].sideEffects", known: 12, since: 12},
			{path: "webhooks[].timeoutSeconds|admissionReviewVersions", known: 14, since: 14},
			{path: "webhooks[].matchPolicy", known: 15, since: 15},
			{path: "webhooks[].objectSelector", known: 15, since: 15, same: "{}", loss: "the webhook would be called for other objects too"},
			{path: "webhooks[].matchConditions", known: 27, since: 28, gate: "AdmissionWebhookMatchConditions", loss: "the webhook would be called for other requests too"},
		},
		"MutatingWebhookConfiguration": {{path: "webhooks[].reinvocationPolicy", known: 15, since: 15}},
		"CustomResourceDefinition": {
			{path: "spec.preserveUnknownFields", known: 15, since: 15},
			{path: "spec.conversion.webhookClientConfig", known: 13, since: 15, gate: "CustomResourceWebhookConversion", loss: "objects would not be converted"},
			{path: "spec.versions[].schema|subresources|additionalPrinterColumns", known: 13, since: 15, gate: "CustomResourceWebhookConversion", loss: "versions could not differ"},
			{path: "spec.versions[].deprecated|deprecationWarning", known: 19, since: 19},
			{path: "spec.versions[].selectableFields", known: 30, since: 31, gate: "CustomResourceFieldSelectors"},
		},
		"PriorityLevelConfiguration": {
			{path: "spec.limited.lendablePercent|borrowingLimitPercent", known: 26, since: 26},
			{path: "spec.exempt", known: 28, since: 28},
		},
		"Lease": {
			{path: "spec.strategy|preferredHolder", known: 31, since: never, gate: "CoordinatedLeaderElection"},
		},
		"CertificateSigningRequest": {
			{path: "spec.signerName", known: 18, since: 18, loss: "the cluster's own signer would issue the certificate"},
			{path: "spec.expirationSeconds", known: 22, since: 22},
		},
		"CSIDriver": {
			{path: "spec.fsGroupPolicy", known: 19, since: 20, gate: "CSIVolumeFSGroupPolicy", same: `"ReadWriteOnceWithFSType"`, loss: "volumes would have other owners"},
			{path: "spec.storageCapacity", known: 19, since: 21, gate: "CSIStorageCapacity"},
			{path: "spec.tokenRequests|requiresRepublish", known: 20, since: 21, gate: "CSIServiceAccountToken", same: "false", loss: "the driver would get no fresh tokens"},
			{path: "spec.seLinuxMount", known: 25, since: 27, gate: "SELinuxMountReadWriteOncePod"},
			{path: "spec.nodeAllocatableUpdatePeriodSeconds", known: 33, since: 34, gate: "MutableCSINodeAllocatableCount"},
			{path: "spec.serviceAccountTokenInSecrets", known: 35, since: 35, gate: "CSIServiceAccountTokenSecrets", same: "false", loss: "the driver would look for its tokens in the wrong place"},
		},
		"ResourceClaim": {
			{path: "spec.devices.requests[].firstAvailable", known: 33, since: 34, gate: "DRAPrioritizedList", loss: "the request would ask for no device"},
		},
		"ResourceClaimTemplate": {
			{path: "spec.spec.devices.requests[].firstAvailable", known: 33, since: 34, gate: "DRAPrioritizedList", loss: "the request would ask for no device"},
		},
	}
}

func is(values ...string) func(hit) bool {
	return func(h hit) bool { return slices.Contains(values, h.value.Text()) }
}

func beside(key string) func(hit) bool {
	return func(h hit) bool { return h.parent.Get(key).Exists() }
}

func noSeconds(h hit) bool  { return h.value.Get("seconds").Int() == 0 }
func isWildcard(h hit) bool { return strings.HasPrefix(h.value.Text(), "*") }

func notSidecar(h hit) bool {
	return h.key != "restartPolicy" || h.value.Text() != "Always" || h.list != "initContainers"
}

// dropSurge also takes away the maxUnavailable of 0 that a surge requires, and with which no pod could be replaced.
func dropSurge(f *fitting, h hit) {
	f.drop(h)
	if unavailable := h.parent.Get("maxUnavailable"); unavailable.Text() == "0" || unavailable.Text() == "0%" {
		f.mend(krm.Warning, unavailable, "set to 1", "cannot be 0 without maxSurge")
		unavailable.Set(krm.Int(1))
	}
}

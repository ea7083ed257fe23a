package kubeversion

import "testing"

// A pair makes rows for one kind in an old and a new version.
type pair struct {
	kind, old, new       string
	oldTarget, newTarget release
}

func (p pair) up(name, before, after string) row {
	return row{name: name + " up", target: p.newTarget, input: object(p.old, p.kind, before), want: object(p.new, p.kind, after)}
}

func (p pair) down(name, before, after string) row {
	return row{name: name + " down", target: p.oldTarget, input: object(p.new, p.kind, before), want: object(p.old, p.kind, after)}
}

func (p pair) both(name, old, new string) []row {
	return []row{p.up(name, old, new), p.down(name, new, old)}
}

func (r row) warns(text string) row    { r.warning = text; return r }
func (r row) fails(text string) row    { r.err = text; return r }
func (r row) with(settings string) row { r.settings = settings; return r }

func TestWorkloadsAreConverted(t *testing.T) {
	of := func(kind, old string) pair { return pair{kind, old, "apps/v1", 0, 16} }
	const (
		template = "template: {metadata: {labels: {app: a}}}"
		selected = "metadata: {name: x, labels: {app: a}}, spec: {selector: {matchLabels: {app: a}}, " + template
		own      = "metadata: {name: x, labels: {b: c}}, spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a, d: e}}}"
		noLimits = ", revisionHistoryLimit: 2147483647, progressDeadlineSeconds: 2147483647}"
		chosen   = own + ", strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}, revisionHistoryLimit: 0, progressDeadlineSeconds: 5}"
		bare     = "spec: {" + template + "}"
	)
	oldest := of("Deployment", "extensions/v1beta1")
	runRows(t, []row{
		oldest.up("extensions Deployment", bare, selected+", strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}"+noLimits),
		oldest.up("Recreate", own+", strategy: {type: Recreate}}", own+", strategy: {type: Recreate}"+noLimits),
		oldest.up("chosen values", chosen, chosen),
		oldest.up("no labels", "spec: {}", "").fails("no labels to make it from"),
		of("Deployment", "apps/v1beta1").up("apps Deployment", own+", rollbackTo: {revision: 1}}", own+", revisionHistoryLimit: 2}").warns("rollbackTo"),
		of("Deployment", "apps/v1beta2").up("v1beta2", own+"}", own+"}"),
		of("DaemonSet", "extensions/v1beta1").up("DaemonSet", own+", templateGeneration: 3}", own+", updateStrategy: {type: OnDelete}}"),
		of("StatefulSet", "apps/v1beta1").up("StatefulSet", bare, selected+", updateStrategy: {type: OnDelete}}"),
		of("StatefulSet", "apps/v1beta1").up("rolling", own+", updateStrategy: {type: RollingUpdate}}", own+", updateStrategy: {type: RollingUpdate}}"),
		of("ReplicaSet", "extensions/v1beta1").up("ReplicaSet", bare, selected+"}"),
	})
}

func TestIngressesAreConverted(t *testing.T) {
	p := pair{"Ingress", "networking.k8s.io/v1beta1", "networking.k8s.io/v1", 18, 22}
	path := func(fields string) string { return "spec: {rules: [{http: {paths: [{" + fields + "}]}}]}" }
	const bucket = "backend: {resource: {kind: Bucket, name: a}}"
	runRows(t, p.both("default backend", "spec: {backend: {serviceName: a, servicePort: 80}}", "spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}"))
	runRows(t, p.both("named port", path("pathType: Exact, backend: {serviceName: a, servicePort: http}"), path("pathType: Exact, backend: {service: {name: a, port: {name: http}}}")))
	before18 := pair{p.kind, p.old, p.new, 17, 0}
	runRows(t, []row{
		p.up("pathType", path(bucket), path("pathType: ImplementationSpecific, "+bucket)),
		p.up("quoted port", `spec: {backend: {serviceName: a, servicePort: "80"}}`, "").fails("take away the quotes"),
		p.up("no port", "spec: {backend: {serviceName: a}}", "").fails("needs both"),
		before18.down("class", "spec: {ingressClassName: a}", "metadata: {name: x, annotations: {kubernetes.io/ingress.class: a}}, spec: {}"),
		before18.down("two classes", "metadata: {name: x, annotations: {kubernetes.io/ingress.class: b}}, spec: {ingressClassName: a}", "").fails("another class"),
		before18.down("Prefix", path("path: /, pathType: Prefix"), path("path: /")).warns("pathType"),
		before18.down("Exact", path("pathType: Exact"), "").fails("match more requests"),
		before18.down("resource", path(bucket), "").fails("backend.resource"),
		before18.down("wildcard", `spec: {rules: [{host: "*.example.com"}]}`, "").fails("wildcard"),
	})
}

const keep = "x-kubernetes-preserve-unknown-fields: true"

var definitions = pair{"CustomResourceDefinition", "apiextensions.k8s.io/v1beta1", "apiextensions.k8s.io/v1", 15, 22}

func TestCRDsAreConverted(t *testing.T) {
	p := definitions
	const (
		anything = "schema: {openAPIV3Schema: {type: object, " + keep + "}}"
		v1       = "scope: Namespaced, versions: [{name: v1, served: true, storage: true, " + anything + "}]"
		closed   = "{openAPIV3Schema: {type: object}}"
		each     = "schema: " + closed + ", subresources: {status: {}}, additionalPrinterColumns: [{jsonPath: .a}]"
		shared   = "validation: " + closed + ", subresources: {status: {}}, additionalPrinterColumns: [{JSONPath: .a}]"
		pruned   = "scope: Cluster, preserveUnknownFields: false, "
		differ   = "versions: [{name: v1, subresources: {status: {}}}, {name: v2}]"
	)
	runRows(t, p.both("shared parts", "spec: {"+pruned+"version: v1, versions: [{name: v1}, {name: v2}], "+shared+"}",
		"spec: {"+pruned+"versions: [{name: v1, "+each+"}, {name: v2, "+each+"}]}"))
	runRows(t, p.both("conversion", "spec: {"+pruned+"version: v1, "+differ+", conversion: {strategy: Webhook, webhookClientConfig: {url: u}, conversionReviewVersions: [v1]}}",
		"spec: {"+pruned+differ+", conversion: {strategy: Webhook, webhook: {clientConfig: {url: u}, conversionReviewVersions: [v1]}}}"))
	runRows(t, []row{
		p.up("version, scope and no schema", "spec: {version: v1, preserveUnknownFields: true}", "spec: {"+v1+"}"),
		p.up("no version", "spec: {group: a}", "").fails("neither version nor versions"),
		p.up("review versions", "spec: {version: v1, conversion: {strategy: Webhook, webhookClientConfig: {url: u}}}",
			"spec: {"+v1+", conversion: {strategy: Webhook, webhook: {clientConfig: {url: u}, conversionReviewVersions: [v1beta1]}}}"),
		p.up("protected group", "spec: {group: a.k8s.io, version: v1}",
			`metadata: {name: x, annotations: {api-approved.kubernetes.io: "unapproved, converted from v1beta1"}}, spec: {group: a.k8s.io, `+v1+"}").warns("api-approved"),
		p.up("x-k8s.io", "spec: {group: a.x-k8s.io, version: v1}", "spec: {group: a.x-k8s.io, "+v1+"}"),
		p.down("pruning", "spec: {versions: [{name: v1}]}", "spec: {version: v1, versions: [{name: v1}], preserveUnknownFields: false}"),
		p.down("defaults", "spec: {versions: [{name: v1, schema: {openAPIV3Schema: {properties: {a: {default: 1}}}}}]}", "").fails("properties.a.default"),
	})
}

func TestCRDSchemasAreConverted(t *testing.T) {
	property := func(name, key, before, after string) row {
		return definitions.up(name, "spec: {version: v1, validation: {openAPIV3Schema: {properties: {"+key+": "+before+"}}}}",
			"spec: {scope: Namespaced, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, "+keep+", properties: {"+key+": "+after+"}}}}]}")
	}
	const open = "{type: object, " + keep + "}"
	runRows(t, []row{
		property("every level", "spec", "{properties: {a: {items: {type: object}}}}", "{type: object, "+keep+", properties: {a: {type: array, items: "+open+"}}}"),
		property("a single value", "a", "{type: string}", "{type: string}"),
		property("no type", "a", "{description: b}", "{description: b, "+keep+"}"),
		property("null", "a", "null", "{"+keep+"}"),
		property("no items", "a", "{type: array}", "{type: array, items: {"+keep+"}}"),
		property("a map", "a", "{type: object, additionalProperties: {type: object}}", "{type: object, additionalProperties: "+open+"}"),
		property("a map of anything", "a", "{type: object, additionalProperties: true}", open),
		property("integer or string", "a", "{oneOf: [{type: string}, {type: integer}]}", "{anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}"),
		property("junctors", "a", "{type: object, oneOf: [{type: object, description: c, properties: {b: {minimum: 1}}}]}",
			"{type: object, "+keep+", oneOf: [{properties: {b: {minimum: 1}}}], properties: {b: {"+keep+"}}}"),
		property("a choice of types", "a", "{anyOf: [{type: string}, {type: boolean}]}", "").fails("spec.validation.openAPIV3Schema.properties.a.anyOf[1].type"),
		property("a type that is none", "a", "{type: int}", "").fails("v1 refuses"),
		property("a tuple", "a", "{type: array, items: [{type: string}]}", "").fails("list of schemas"),
		property("kind", "kind", "{}", "{type: string}"),
		property("metadata", "metadata", "{description: a}", "{type: object}"),
		property("restricted metadata", "metadata", "{properties: {name: {type: string}, labels: {type: object}}}", "{type: object, properties: {name: {type: string}}}").warns("name and generateName"),
	})
}

func TestWebhooksAreConverted(t *testing.T) {
	p := pair{"ValidatingWebhookConfiguration", "admissionregistration.k8s.io/v1beta1", "admissionregistration.k8s.io/v1", 15, 22}
	hook := func(fields string) string { return "webhooks: [{name: a, " + fields + "}]" }
	const old = "failurePolicy: Ignore, matchPolicy: Exact, timeoutSeconds: 30, admissionReviewVersions: [v1beta1], sideEffects: "
	rules := func(groups, versions string) string {
		return object(p.new, p.kind, hook("rules: [{apiGroups: "+groups+", apiVersions: "+versions+", resources: [ingresses]}]"))
	}
	runRows(t, p.both("chosen values", hook(old+"None"), hook(old+"None")))
	runRows(t, []row{
		p.up("defaults", hook("sideEffects: None"), hook(old+"None")).with("sideEffects=NoneOnDryRun"),
		p.up("unknown side effects", hook(""), "").fails("only the webhook's author knows"),
		p.up("configured side effects", hook("sideEffects: Unknown"), hook(old+"NoneOnDryRun")).with("sideEffects=NoneOnDryRun"),
		p.up("some side effects", hook("sideEffects: Some"), "").with("sideEffects=None").fails("is Some"),
		p.up("names", "webhooks: [{name: a}, {name: a}]", "").with("sideEffects=None").fails("webhooks[1].name"),
		p.down("defaults", hook(""), hook("failurePolicy: Fail, matchPolicy: Equivalent, timeoutSeconds: 10")),
		{name: "a dead rule", target: 22, input: rules("[extensions]", `["*"]`), warning: "add networking.k8s.io/v1"},
		{name: "a live rule", target: 22, input: rules("[extensions, networking.k8s.io]", "[v1beta1, v1]")},
	})
}

func TestAutoscalersAreConverted(t *testing.T) {
	p := pair{"HorizontalPodAutoscaler", "autoscaling/v2beta1", "autoscaling/v2", 11, 25}
	metric := func(source, fields string) string { return "spec: {metrics: [{" + source + ": {" + fields + "}}]}" }
	const labels, described = "{matchLabels: {a: b}}", "{kind: Service, name: s}"
	for _, c := range [][4]string{
		{"utilization", "resource", "name: cpu, targetAverageUtilization: 50", "name: cpu, target: {type: Utilization, averageUtilization: 50}"},
		{"average", "resource", "name: cpu, targetAverageValue: 1Gi", "name: cpu, target: {type: AverageValue, averageValue: 1Gi}"},
		{"pods", "pods", "metricName: m, targetAverageValue: 1", "metric: {name: m}, target: {type: AverageValue, averageValue: 1}"},
		{"object", "object", "metricName: m, target: " + described + ", targetValue: 1", "metric: {name: m}, describedObject: " + described + ", target: {type: Value, value: 1}"},
		{"external", "external", "metricName: m, metricSelector: " + labels + ", targetValue: 1", "metric: {name: m, selector: " + labels + "}, target: {type: Value, value: 1}"},
	} {
		runRows(t, p.both(c[0], metric(c[1], c[2]), metric(c[1], c[3])))
	}
	beta2 := pair{p.kind, "autoscaling/v2beta2", p.new, 22, 26}
	runRows(t, []row{
		p.up("an object's average wins", metric("object", "metricName: m, selector: "+labels+", targetValue: 1, averageValue: 2"),
			metric("object", "metric: {name: m, selector: "+labels+"}, target: {type: AverageValue, averageValue: 2}")),
		p.up("an external value wins", metric("external", "targetValue: 1, targetAverageValue: 2"), metric("external", "target: {type: Value, value: 1}")),
		p.up("v2 fields", metric("resource", "target: {type: Utilization}"), "").fails("correct the apiVersion"),
		p.up("status", "status: {currentMetrics: [{resource: {currentAverageValue: 1}}]}", "status: {}"),
		p.up("behavior annotation", "metadata: {name: x, annotations: {autoscaling.alpha.kubernetes.io/behavior: a}}", "").fails("spec.behavior"),
		p.down("behavior", "spec: {behavior: {scaleUp: {}}}", "spec: {}").warns("spec.behavior"),
		p.down("no target", metric("pods", "target: {type: Value, value: 1}"), "").fails("AverageValue"),
		beta2.down("tolerance", "spec: {behavior: {scaleUp: {tolerance: 0.1}}}", "spec: {behavior: {scaleUp: {}}}").warns("tolerance"),
	})
}

func TestDisruptionBudgetsAreConverted(t *testing.T) {
	p := pair{"PodDisruptionBudget", "policy/v1beta1", "policy/v1", 20, 25}
	label := func(operator string) string {
		return "spec: {selector: {matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: " + operator + "}]}}"
	}
	runRows(t, p.both("no pods", "spec: {selector: {}}", label("Exists")))
	runRows(t, p.both("all pods", label("DoesNotExist"), "spec: {selector: {}}"))
	runRows(t, p.both("no selector", "spec: {selector: null}", "spec: {selector: null}"))
	runRows(t, []row{p.up("empty labels", "spec: {selector: {matchLabels: {}}}", label("Exists"))})
}

func TestEndpointSlicesAreConverted(t *testing.T) {
	p := pair{"EndpointSlice", "discovery.k8s.io/v1beta1", "discovery.k8s.io/v1", 20, 25}
	runRows(t, p.both("topology", "endpoints: [{topology: {kubernetes.io/hostname: a, topology.kubernetes.io/zone: b}}]", "endpoints: [{nodeName: a, zone: b}]"))
	runRows(t, []row{
		p.up("other keys", "endpoints: [{topology: {region: a}}]", "endpoints: [{}]").warns("topology.region"),
		p.down("other keys", "endpoints: [{deprecatedTopology: {region: a}}]", "endpoints: [{topology: {region: a}}]"),
		p.up("address type", "addressType: IP", "").fails("IPv4 or IPv6"),
	})
}

func TestPriorityLevelsAreConverted(t *testing.T) {
	const group, annotated = "flowcontrol.apiserver.k8s.io/", `metadata: {name: x, annotations: {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ""}}, `
	beta2, beta3 := pair{"PriorityLevelConfiguration", group + "v1beta2", group + "v1", 25, 29}, pair{"PriorityLevelConfiguration", group + "v1beta3", group + "v1", 28, 32}
	assured := func(n string) string { return "spec: {limited: {assuredConcurrencyShares: " + n + "}}" }
	nominal := func(n string) string { return "spec: {limited: {nominalConcurrencyShares: " + n + "}}" }
	runRows(t, beta2.both("name", assured("5"), nominal("5")))
	runRows(t, beta2.both("no shares", "spec: {limited: {}}", "spec: {limited: {}}"))
	runRows(t, []row{
		beta2.up("0 in v1beta2", assured("0"), nominal("30")),
		beta2.down("0 in v1beta2", nominal("0"), "").fails("would read as 30"),
		beta3.up("0 in v1beta3", nominal("0"), nominal("30")),
		beta3.up("a kept 0", annotated+nominal("0"), nominal("0")),
		beta3.down("a kept 0", nominal("0"), annotated+nominal("0")).warns("annotation"),
	})
}

func TestSigningRequestsAreConverted(t *testing.T) {
	of := func(kind, group string) pair {
		return pair{kind, group + ".k8s.io/v1beta1", group + ".k8s.io/v1", 0, 25}
	}
	request := of("CertificateSigningRequest", "certificates")
	runRows(t, []row{
		request.up("no signer", "spec: {usages: [any]}", "").fails("spec.signerName"),
		request.up("legacy signer", "spec: {signerName: kubernetes.io/legacy-unknown, usages: [any]}", "").fails("spec.signerName"),
		request.up("no usages", "spec: {signerName: a/b}", "").fails("spec.usages"),
		of("Event", "events").up("event", "action: a, reason: b, reportingController: c", "").fails("reportingInstance"),
		of("SubjectAccessReview", "authorization").up("groups", "spec: {group: [a]}", "spec: {groups: [a]}"),
	})
}

func TestDeviceResourcesAreConverted(t *testing.T) {
	const first = "{name: b, firstAvailable: [{name: c}]}"
	const old, new = "devices: {requests: [{name: a, deviceClassName: gpu, count: 2}, " + first + "]}", "devices: {requests: [{name: a, exactly: {deviceClassName: gpu, count: 2}}, " + first + "]}"
	for _, c := range [][3]string{
		{"ResourceSlice", "spec: {devices: [{name: a, basic: {attributes: {b: {int: 1}}}}, {name: c, basic: {}}]}", "spec: {devices: [{name: a, attributes: {b: {int: 1}}}, {name: c}]}"},
		{"ResourceClaim", "spec: {" + old + "}", "spec: {" + new + "}"},
		{"ResourceClaimTemplate", "spec: {spec: {" + old + "}}", "spec: {spec: {" + new + "}}"},
	} {
		const gate = " featureGates=DRAPrioritizedList"
		beta1, beta2 := pair{c[0], "resource.k8s.io/v1beta1", "resource.k8s.io/v1", 33, 34}, pair{c[0], "resource.k8s.io/v1beta2", "resource.k8s.io/v1", 33, 34}
		runRows(t, []row{
			beta1.up(c[0], c[1], c[2]), beta1.down(c[0], c[2], c[1]).with("enabledAPIs=" + beta1.old + gate),
			beta2.up(c[0]+" v1beta2", c[2], c[2]), beta2.down(c[0]+" v1beta2", c[2], c[2]).with("enabledAPIs=" + beta2.old + gate),
		})
	}
}

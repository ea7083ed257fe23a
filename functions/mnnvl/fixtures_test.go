package mnnvl_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions/mnnvl"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const (
	autoKey  = "grove.io/auto-mnnvl"
	groupKey = "grove.io/mnnvl-group"
	optIn    = `specialize.krm/mnnvl: "true"`

	gpuPod     = `{containers: [{name: c, resources: {limits: {nvidia.com/gpu: 8}}}]}`
	cpuPod     = `{containers: [{name: c}]}`
	draPod     = `{containers: [{name: c, resources: {claims: [{name: g}]}}], resourceClaims: [{name: g, resourceClaimTemplateName: devices}]}`
	channelPod = `{containers: [{name: c, resources: {limits: {nvidia.com/gpu: 8}, claims: [{name: imex}]}}], ` +
		`resourceClaims: [{name: imex, resourceClaimTemplateName: their-channel}]}`
	theirDomain = `---
apiVersion: resource.nvidia.com/v1beta1
kind: ComputeDomain
metadata: {name: theirs, namespace: ml}
spec: {numNodes: 0, channel: {resourceClaimTemplate: {name: their-channel}}}
`
	gpuRequest = `{name: gpu, exactly: {deviceClassName: gpu.nvidia.com}}`
)

func auto(value string) string  { return autoKey + ": " + value }
func group(value string) string { return groupKey + ": " + value }

func limits(resources string) string {
	return `{containers: [{name: c, resources: {limits: {` + resources + `}}}]}`
}

// pcs is a PodCliqueSet, by default ml/serve with one replica of one clique with 8 GPUs. Its parts are flow-style YAML.
type pcs struct {
	name, namespace, metadata, annotations string
	replicas                               int
	pod, template                          string
	cliques                                []string
}

func clique(name, annotations, pod string) string {
	return fmt.Sprintf("{name: %s, annotations: {%s}, spec: {podSpec: %s}}", name, annotations, pod)
}

func (p pcs) String() string {
	if p.cliques == nil {
		p.cliques = []string{clique("worker", "", cmp.Or(p.pod, gpuPod))}
	}
	return fmt.Sprintf(`apiVersion: grove.io/v1alpha1
kind: PodCliqueSet
metadata:
  name: %s # kept
  namespace: %s
  annotations: {%s}
  %s
spec:
  replicas: %d
  template:
    cliques: [%s]
    %s
`, cmp.Or(p.name, "serve"), cmp.Or(p.namespace, "ml"), p.annotations, cmp.Or(p.metadata, "labels: {}"), cmp.Or(p.replicas, 1),
		strings.Join(p.cliques, ", "), cmp.Or(p.template, "terminationDelay: 1s"))
}

func with(annotations ...string) string {
	return pcs{annotations: strings.Join(annotations, ", ")}.String()
}
func running(pod string) string { return pcs{pod: pod}.String() }

func template(version, requests string) string {
	return fmt.Sprintf("---\napiVersion: resource.k8s.io/%s\nkind: ResourceClaimTemplate\nmetadata: {name: devices, namespace: ml}\n"+
		"spec: {spec: {devices: {requests: [%s]}}}\n", version, requests)
}

// row is one case. In its texts KEY, ON and OFF stand for the dialect's annotation and values.
type row struct {
	name, dialects, input string
	settings, previous    string
	// want is Grove's annotations on the first object, as key=value words. If it is empty, no byte may change.
	want string
	// The parts, apart by |, of an error, a warning and a note. There may be no error or warning that is not expected.
	fails, warns, notes string
}

const both = "auto boolean group"

func runRows(t *testing.T, rows []row) {
	words := map[string]*strings.Replacer{
		"auto":    strings.NewReplacer("KEY", autoKey, "ON", "enabled", "OFF", "disabled"),
		"boolean": strings.NewReplacer("KEY", autoKey, "ON", "true", "OFF", "false"),
		"group":   strings.NewReplacer("KEY", groupKey, "ON", "default", "OFF", "none"),
	}
	for _, r := range rows {
		for dialect := range strings.FieldsSeq(r.dialects) {
			t.Run(r.name+"/"+dialect, func(t *testing.T) {
				fill := words[dialect].Replace
				input, settings := fill(r.input), strings.Fields("enabled=true dialect="+dialect+" "+r.settings)
				if r.previous != "" {
					settings = append(settings, "previous="+fill(r.previous))
				}
				out, results := krmtest.Filter(t, mnnvl.Function(), input, settings...)
				for severity, parts := range map[krm.Severity]string{krm.Error: r.fails, krm.Warning: r.warns, krm.Info: r.notes} {
					if parts != "" {
						krmtest.Has(t, results, severity, strings.Split(fill(parts), "|")...)
					} else if severity != krm.Info {
						assert.Equal(t, count(results, severity), 0, results.String())
					}
				}
				switch {
				case r.fails != "":
					return
				case r.want == "":
					assert.Equal(t, out, input)
				default:
					assert.Equal(t, marksOf(krmtest.Objects(t, out)[0]), fill(r.want))
				}
				again, _ := krmtest.Filter(t, mnnvl.Function(), out, settings...)
				assert.Equal(t, again, out, "row 37: a second run changes nothing")
			})
		}
	}
}

func count(results krm.Results, severity krm.Severity) (n int) {
	for _, r := range results {
		if r.Severity == severity {
			n++
		}
	}
	return n
}

func marksOf(o *krm.Object) string {
	var words []string
	for key, value := range o.Get("metadata", "annotations").Entries() {
		if strings.HasPrefix(key, "grove.io/") && value.IsString() {
			words = append(words, key+"="+value.Text())
		}
	}
	return strings.Join(words, " ")
}

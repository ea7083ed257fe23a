package apicheck

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

const (
	job = `{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never,
  containers: [{name: a, image: "a:1", resources: {limits: {memory: 1Gi}}}]}}}}`
	claim  = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}`
	backup = `{apiVersion: example.org/v1, kind: Backup, metadata: {name: a}, spec: {bucket: one, keep: 3}}`
	crd    = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: backups.example.org}, spec: {
  group: example.org, scope: Namespaced, names: {kind: Backup, plural: backups},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
    bucket: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]},
    keep: {type: integer, x-kubernetes-validations: [{rule: self < 9, message: too many}]}}}}}}}]}}`
)

func edited(t *testing.T, text, old, now string) *krm.Object {
	assert.Assert(t, is.Contains(text, old))
	return krmtest.Objects(t, strings.Replace(text, old, now, 1))[0]
}

func TestAFaultNamesTheFieldAndTheWayOut(t *testing.T) {
	definitions := krmtest.Objects(t, crd)
	for _, c := range []struct{ object, old, now, want string }{
		{job, "", "", ""},
		{job, "image:", "imag:", "containers[0].imag is not a field of Container, so the API server refuses it; write image"},
		{job, `"a:1"`, "1", "containers[0].image must be text; put it in quotes"},
		{job, "1Gi", "1GB", "limits.memory must be a quantity"},
		{job, "Never", "Nevr", `restartPolicy is "Nevr", which the API server refuses (supported values: "Always", "OnFailure", "Never")`},
		{job, "batch/v1", "v1", "write Job of batch/v1"},
		{job, "name: a}", "name: A}", `metadata.name is "A"`},
		{job, "name: a}", "name: A, annotations: {specialize.krm/unchecked: 'true'}}", ""},
		{backup, "", "", ""},
		{backup, "bucket", "buckt", "spec.buckt is not a field of the site's CRD, so the API server refuses it; write bucket"},
		{backup, "3", "'3'", "must be of type integer"},
		{backup, "3", "30", "spec.keep is not valid, which the API server refuses (too many)"},
		{backup, "/v1", "/v2", "serves only [v1]"},
		{backup, "Backup", "Bakup", "which no CRD of the site defines"},
		{backup, "Backup", "Restore", ""},
		{crd, "", "", ""},
		{crd, "self < 9", "slf < 9", "undeclared reference"},
	} {
		var said []string
		for _, fault := range new(Checker).Check(edited(t, c.object, c.old, c.now), definitions) {
			said = append(said, fault.Field+" "+fault.Detail)
		}
		got := strings.Join(said, "\n")
		assert.Check(t, strings.Contains(got, c.want) && (got == "") == (c.want == ""), "%s to %s: %s", c.old, c.now, got)
	}
}

func TestAFaultQuotesNoValueOfASecret(t *testing.T) {
	for _, data := range []string{"data: {a: sesame!}", "stringData: {a: 53547}", "stringData: [sesame]"} {
		faults := new(Checker).Check(krmtest.Objects(t, "{apiVersion: v1, kind: Secret, metadata: {name: a}, "+data+"}")[0], nil)
		assert.Check(t, len(faults) == 1 && !strings.Contains(fmt.Sprint(faults), "sesame") && !strings.Contains(fmt.Sprint(faults), "53547"), faults)
	}
}

func TestOnlyARealChangeToAnImmutableFieldCounts(t *testing.T) {
	definitions := krmtest.Objects(t, crd)
	for _, c := range []struct{ object, old, now, want string }{
		{job, "a:1", "a:2", "spec.template.spec.containers[a].image"},
		{job, "1Gi", "1024Mi", ""},
		{job, `"a:1"`, `"a:1", imagePullPolicy: IfNotPresent, env: []`, ""},
		{job, `"a:1"`, `"a:1", imagePullPolicy: Always`, "spec.template.spec.containers[a].imagePullPolicy"},
		{job, "spec: {template", "spec: {backoffLimit: 1, template", ""},
		{claim, "2Gi", "3Gi", ""},
		{claim, "2Gi", "1Gi", "spec.resources.requests.storage"},
		{backup, "one", "two", "spec.bucket"},
		{backup, "3", "4", ""},
		{crd, "Namespaced", "Cluster", "spec.scope"},
		{crd, "name: v1", "name: v2", "spec.versions"},
		{crd, "self < 9", "self < 8", ""},
	} {
		got := new(Checker).Immutable(edited(t, c.object, "", ""), edited(t, c.object, c.old, c.now), definitions)
		assert.Check(t, is.Equal(strings.Join(got, " "), c.want), "%s to %s", c.old, c.now)
	}
}

func TestEachTypeHasOneRuleWhoseKeysAreItsOwn(t *testing.T) {
	rows := 0
	for _, table := range tables() {
		rows += len(table)
	}
	assert.Equal(t, len(rules()), rows)
	for goType, r := range rules() {
		keys := strings.Fields(r.required + " " + r.oneOf)
		for key, format := range r.formats {
			keys = append(keys, key)
			part := withoutPointer(fieldsOf(goType).byKey[key].Type)
			if part.Kind() == reflect.Slice {
				part = part.Elem()
			}
			checkFormat(reflect.Zero(part), format, nil) // which panics if the format is for another type
		}
		for _, key := range keys {
			assert.Check(t, is.Contains(fieldsOf(goType).keys, key), goType)
		}
	}
}

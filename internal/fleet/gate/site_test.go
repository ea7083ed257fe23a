package gate

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/fleet/state"
	"github.com/specialize/specialize/internal/kinds/apicheck"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func TestWhatAServerTakesDependsOnTheSitesVersion(t *testing.T) {
	const (
		newField     = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, sealed: true}"
		removedField = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], topologyKeys: ['*']}}"
		removedAPI   = "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: a}}"
	)
	for _, c := range []struct {
		object, version string
		want            krm.Severity
	}{
		{newField, "", krm.Error}, {newField, "1.34", krm.Error}, {newField, "v1.99.2-gke.1", krm.Warning},
		{removedField, "", ""}, {removedField, "1.21", ""}, {removedField, "1.22", krm.Error}, {removedField, "1.99", krm.Error},
		{removedAPI, "", ""}, {removedAPI, "1.24", ""}, {removedAPI, "1.25", krm.Error},
	} {
		objects := []state.Object{{Object: krmtest.Objects(t, c.object)[0], File: "a.yaml"}}
		var got krm.Severity
		for _, result := range CheckSite(&apicheck.Checker{}, []Deployed{{Dir: "sites/lab/a", Version: c.version, Objects: objects}}) {
			got = result.Severity
		}
		assert.Check(t, got == c.want, "%s on %s gives %q", c.object, c.version, got)
	}
}

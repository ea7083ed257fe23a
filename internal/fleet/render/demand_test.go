package render

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
)

const kptfile = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: lb}\n"

func TestADemandHasThePackagesClaimsAndNeeds(t *testing.T) {
	files := krmtest.Files{"Kptfile": kptfile, "objects.yaml": `apiVersion: infra.nephio.org/v1alpha1
kind: WorkloadCluster
metadata: {name: lab}
spec: {clusterName: lab, cnis: [macvlan], masterInterface: eth1}
---
apiVersion: ipam.resource.nephio.org/v1alpha1
kind: IPClaim
metadata: {name: vip}
spec: {networkInstance: {name: web}}
---
apiVersion: req.nephio.org/v1alpha1
kind: Dependency
metadata: {name: backends}
spec: {packageName: shop}
`}
	d := ReadDemand(files.List(t).Packages()[0], map[string]map[string]string{"lab": {"region": "west"}})
	assert.Equal(t, d.Addresses[0].Holder+" "+d.Addresses[0].Network+" "+d.Needs[0].Package+" "+d.Site.Labels["region"], "lb/vip web shop west")
	assert.Assert(t, d.HasBareClaims())
	assert.Assert(t, ReadDemand(krmtest.Files{"Kptfile": kptfile}.List(t).Packages()[0], nil).IsEmpty())
}

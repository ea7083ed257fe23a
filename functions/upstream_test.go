package functions_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

// difference is a deliberate one: the fields that the pattern matches are not as in Nephio's expected file.
type difference struct{ defect, fields string }

// TestOutputMatchesNephiosButForTheListedDifferences compares every field of our output with Nephio's own expected files. Conditions are compared by
// type, status and reason; nothing parses their messages, and ours say more.
func TestOutputMatchesNephiosButForTheListedDifferences(t *testing.T) {
	sriov := difference{"sriov-cni takes a vlan, and no master or mode", `NetworkAttachmentDefinition \S+ .spec.config`}
	cases := []struct {
		dir, function string
		differences   []difference
	}{
		{"dnn-fn/create_owned_resources", "dnn", []difference{
			{"none: Nephio leaves the reason for its nfdeploy to fill in", "condition v1alpha1.DataNetwork.internet"},
		}},
		{"dnn-fn/deleted_pool", "dnn", []difference{
			{"B3", "IPClaim internet-pool1 "}, {"B3", "condition v1alpha1.IPClaim.internet-pool1"}, {"B3", "condition v1alpha1.DataNetwork.internet"},
		}},
		{"dnn-fn/missing_workloadcluster", "dnn", nil},
		{"dnn-fn/set_dnn_status", "dnn", nil},
		{"interface-fn/cni_mismatch", "interface", nil},
		{"interface-fn/interface_cni_vlan-dualstack", "interface", nil},
		{"interface-fn/interface_cni_vlan", "interface", nil},
		{"interface-fn/interface_default", "interface", nil},
		{"interface-fn/set_status", "interface", nil},
		{"nad-fn/empty_cni", "nad", nil},
		{"nad-fn/golden/create_full_resources", "nad", nil},
		{"nad-fn/golden/create_full_resources_dual_stack", "nad", []difference{sriov}},
		{"nad-fn/golden/default_network", "nad", nil},
		{"nad-fn/golden/ipclaim_notReady", "nad", nil},
		{"nad-fn/golden/only_ipclaim_ipvlanType", "nad", nil},
		{"nad-fn/golden/only_ipclaim_sriovType", "nad", []difference{sriov}},
		{"nad-fn/golden/only_vlanclaim", "nad", []difference{{"B5", `NetworkAttachmentDefinition \S+ .spec.config`}}},
		{"nad-fn/missing_interface", "nad", []difference{{"B3", "condition v1.NetworkAttachmentDefinition.n[46]"}}},
		{"nad-fn/workloadcluster_with_mismatch_cni", "nad", nil},
		{"nfdeploy-fn/failure/missingcapacity", "nfdeploy", []difference{
			{"the free5GC operator fails without a capacity", "condition nephio.org.Specializer.specialize"},
		}},
		{"nfdeploy-fn/failure/missingipclaimstatus", "nfdeploy", nil},
		{"nfdeploy-fn/golden/nfdeployment_stage1", "nfdeploy", nil},
		{"nfdeploy-fn/golden/nfdeployment_withexistingconfig", "nfdeploy", nil},
		{"nfdeploy-fn/golden/nfdeployment_withprovider", "nfdeploy", nil},
		{"nfdeploy-fn/golden/nfdeployment_witthdependency", "nfdeploy", nil},
		{"pipeline-tests/upf_pkg", "all", []difference{
			{"B1", `(IPClaim|VLANClaim|Interface|DataNetwork) \S+ .status.*(prefix|gateway|vlanID)$`},
			{"B1", `NFDeployment \S+ .spec.*(address|gateway|vlanID|prefix)$`},
			{"B1", `NetworkAttachmentDefinition \S+ .spec.config`},
			{"SR-IOV gets no device without a resource", "condition nephio.org.Specializer.specialize"},
			{"B1: real values need a ledger", `SitePlan |Kptfile pkg-upf .metadata.annotations.specialize.krm/plan-root`},
		}},
	}
	for _, c := range cases {
		t.Run(c.dir, func(t *testing.T) {
			dir := krmtest.Corpus(t, "nephio", "golden", c.dir)
			expected := filepath.Join(dir, "_expected.yaml")
			if c.function == "all" {
				expected = filepath.Join(dir, "..", "simplified_deployment", "_expected.yaml")
			}
			data, err := os.ReadFile(expected)
			assert.NilError(t, err)
			want := flatten(t, krmtest.Objects(t, string(data)))
			got := flatten(t, krmtest.Load(t, dir).Must(t, named(c.function)).List(t).Items())

			used := map[difference]bool{}
			all := maps.Clone(want)
			maps.Copy(all, got)
			for _, field := range slices.Sorted(maps.Keys(all)) {
				i := slices.IndexFunc(c.differences, func(d difference) bool { return regexp.MustCompile("^(" + d.fields + ")").MatchString(field) })
				switch {
				case want[field] == got[field]:
				case i >= 0:
					used[c.differences[i]] = true
				default:
					t.Errorf("%s: Nephio has %.60q, we have %.60q", field, want[field], got[field])
				}
			}
			for _, d := range c.differences {
				assert.Check(t, used[d], "%s is listed under %s, but does not differ", d.fields, d.defect)
			}
		})
	}
}

func TestMissingKptfileFailsAsInNephio(t *testing.T) {
	refused(t, krmtest.Load(t, krmtest.Corpus(t, "nephio", "golden", "interface-fn", "missing_kptfile")), "interface",
		"mandatory Kptfile is missing from the package")
}

// flatten returns each leaf of each object under "<kind> <name> <path>".
func flatten(t *testing.T, objects []*krm.Object) map[string]string {
	leaves := map[string]string{}
	var walk func(at string, f krm.Field)
	walk = func(at string, f krm.Field) {
		switch {
		case f.IsMap():
			for key, value := range f.Entries() {
				walk(at+"."+key, value)
			}
		case f.IsList():
			for i, item := range f.Items() {
				walk(fmt.Sprint(at, ".", i), item)
			}
		case f.Exists():
			assert.Assert(t, json.Valid(f.JSON()))
			leaves[at] = string(f.JSON())
		}
	}
	for _, o := range objects {
		if o.Is(krm.Kptfile()) {
			for _, c := range krm.NewList("", o).Packages()[0].Conditions().All() {
				leaves["condition "+c.Type[strings.LastIndexByte(c.Type, '/')+1:]] = fmt.Sprint(c.True, " ", c.Reason)
			}
			o.Get("status").Delete("conditions")
		}
		walk(o.Type().Kind+" "+o.Name()+" ", o.Root())
	}
	return leaves
}

package nodetemplate_test

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/krm"
)

func TestLabelsOfOneMachine(t *testing.T) {
	const (
		uuids   = "5e1f0c3a-7b2d-4c8e-9a6f-0d1e2f3a4b51 5e1f0c3a-7b2d-4c8e-9a6f-0d1e2f3a4b52"
		numbers = "7700101 7700102 7700103 7700104 7700105"
	)
	for _, c := range []struct{ key, values, setting, want string }{
		{"nvidia.com/gpu.product", "NVIDIA-A100-SXM4-80GB NVIDIA-H100-80GB-HBM3", "", "disputed"},
		{"eks.amazonaws.com/nodegroup-image", "ami-0011223344556677a ami-0011223344556677b", "", "disputed"},
		{"example.com/ofed-version", "24.10.1.1 25.1.0.6", "", "disputed"},
		{"example.com/image", uuids, "", "disputed"},
		{"topology.k8s.aws/network-node-layer-3", numbers, "", "disputed"},
		{"example.com/box", "7700101 7700102", "", "disputed"},
		{"example.com/box", "7700101 7700102", "machineLabels=example.com/box", "dropped"},
		{"example.com/box", numbers, "", "dropped"},
		{"example.com/box", uuids, "", "dropped"},
		{"example.com/bmc", "10.0.9.4 10.0.9.5", "", "dropped"},
		{"nvidia.com/gfd.timestamp", "1900000001 1900000002", "", "dropped"},
		{"oci.oraclecloud.com/host.serial_number", "2501ABC07D", "", "dropped"},
		{"oci.oraclecloud.com/host.id", "9fe0c41d7aa", "", "dropped"},
		{"oci.oraclecloud.com/host.id", "9fe0c41d7aa 9fe0c41d7aa", "", "dropped"},
		{"example.com/chassis.serial_number", "2501ABC07D", "", "dropped"},
		{"example.com/image-timestamp", "1900000001 1900000002", "", "disputed"},
		{"example.com/host", "esx-1 esx-1 esx-2", "", "dropped"},
		{"hostname", "oke-pool-0", "", "renamed"},
		{"displayName", "oke-pool-0 oke-pool-1", "", "renamed"},
		{"displayName", "web-pool web-pool", "", "kept"},
		{"example.com/dedicated-host", "true", "", "kept"},
		{"cloud.google.com/gke-max-pods-per-node", "110", "", "kept"},
	} {
		t.Run(c.key+" "+c.want, func(t *testing.T) {
			values, input := strings.Fields(c.values), ""
			for i, value := range values {
				input += node(fmt.Sprint("n", i), labels(fmt.Sprintf("%s: %q", c.key, value)))
			}
			got := run(t, input, strings.Fields("copies=2 keepDump=false "+c.setting)...)
			assert.Equal(t, len(got.made("Node")), 3)
			for _, o := range got.made("Node") {
				assert.Equal(t, o.Labels()[c.key], map[string]string{"kept": values[0], "disputed": values[0], "renamed": o.Name()}[c.want])
			}
			switch c.want {
			case "disputed":
				got.warns("disagree in label " + c.key)
				return
			case "dropped", "renamed":
				krmtest.Has(t, got.results, krm.Info, "group web: these labels are one machine's", c.key)
			}
			got.quiet()
		})
	}
}

func TestHintsHoldNoLabelOfOneMachine(t *testing.T) {
	got := run(t, node("n1", labels("hostname: oke-pool-0, oci.oraclecloud.com/host.id: 9fe0c41d7aa, team: ml")), "output=aws", "keepDump=false")
	assert.Assert(t, strings.Contains(got.text, "label/team"), got.text)
	assert.Assert(t, !strings.Contains(got.text, "label/hostname") && !strings.Contains(got.text, "host.id"), got.text)
}

func TestMachineLabelsTakesKeys(t *testing.T) {
	fails(t, node("n1"), []string{"machineLabels=example.com/box=7"}, `"example.com/box=7" in the setting machineLabels`, "keys alone")
}

func TestWhatALabelNamesIsHiddenEverywhere(t *testing.T) {
	got := run(t, node("n1", labels("hostname: oke-pool-0, example.com/disk: oke-pool-0-boot, example.com/serial: 2501ABC07D"))+
		daemonPod("agent", "spec: {nodeSelector: {hostname: oke-pool-0}}")+
		slice("oke-pool-0-nic", "oke-pool-0", `spec: {devices: [{name: a, attributes: {gce.dra.net/host: {string: c0ffee42}, chassis: {string: 2501ABC07D},
			board_serial_number: {string: QQZZ}, numaNodeID: {string: "1"}, subsystemID: {string: "0x16c1"}}}]}`), "copies=1")
	for _, secret := range []string{"oke-pool", "2501ABC", "c0ffee", "QQZZ"} {
		assert.Assert(t, !strings.Contains(got.madeText(), secret), "%s is in %s", secret, got.madeText())
	}
	assert.Assert(t, strings.Contains(got.madeText(), `"numaNodeID":{"string":"1"},"subsystemID":{"string":"0x16c1"}`), got.madeText())
}

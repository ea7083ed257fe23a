package importer

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"
)

func TestAHeadingNamesASlotAndOneOfItsFields(t *testing.T) {
	slots := []slot{
		{interfaceSlot, "smf/n4", "control"}, {interfaceSlot, "upf/n4", "control"}, {interfaceSlot, "upf/n3", "ran"},
		{interfaceSlot, "upf/n6", "internet"}, {poolSlot, "upf/internet/pool1", "internet"}, {poolSlot, "lb-pool/lb", "oam"},
		{interfaceSlot, "du/f1-c", "midhaul"}, {numberSlot, "tac", "tacs"},
	}
	for heading, want := range map[string]string{
		"n3": "address [upf/n3]", "N3 IP Address": "address [upf/n3]", "IPv6 (N3)": "address [upf/n3]", "ran ip": "address [upf/n3]",
		"n3 gateway ip": "gateway [upf/n3]", "N3 default GW": "gateway [upf/n3]", "n3 subnet mask": "subnet [upf/n3]",
		"VLAN ID N3": "VLAN [upf/n3]", "control vlan": "VLAN [smf/n4 upf/n4]", "F1C_IP": "address [du/f1-c]",
		"n4 ip": "address [smf/n4 upf/n4]", "UPF N4 IP": "address [upf/n4]", "n4 smf": "address [smf/n4]", "upf/n4 vlan": "VLAN [upf/n4]",
		"pool1": "prefix [upf/internet/pool1]", "internet pool": "prefix [upf/internet/pool1]", "LB CIDR": "prefix [lb-pool/lb]",
		"internet subnet": "subnet [upf/n6]", "TAC": "number [tac]",
		"ran": " []", "n33 ip": " []", "n3 old ip": " []", "n3 peer ip": " []", "amf n3 ip": " []", "n3 gateway vlan": " []", "lb vlan": " []", "ip": " []",
	} {
		f, meant := readHeading(heading, slots)
		assert.Check(t, fmt.Sprintf("%s %v", f, holdersOf(meant)) == want, "%s is %s %v", heading, f, meant)
	}
}

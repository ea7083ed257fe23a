package nodelinks

import (
	"encoding/json"
	"slices"

	"github.com/specialize/specialize/internal/diag"
	"github.com/specialize/specialize/internal/kinds/cni"
	"github.com/specialize/specialize/lib/krm"
)

// RecordKey is the annotation in which a slice records its package's attachments, since only Porch has the NADs. A slice
// has none if its VLANs tell them: each on the cluster's masterInterface, with no MTU.
const RecordKey = "specialize.krm/attachments"

type record struct {
	cni.Attachment
	Interface string `json:"interface,omitempty"`
}

// Record returns the text of that annotation for a package's attachments. master is the cluster's.
func Record(uses []Use, master string) string {
	isUnusual := func(u Use) bool {
		isChild := u.Plugin == cni.Macvlan || u.Plugin == cni.IPVlan
		return u.isGenerated() && (!isChild || u.Master != master || u.VLAN == 0 || u.MTU != 0)
	}
	if !slices.ContainsFunc(uses, isUnusual) {
		return ""
	}
	records := make([]record, len(uses))
	for i, u := range uses {
		records[i] = record{u.Attachment, u.Interface}
	}
	text, _ := json.Marshal(records) // these types cannot fail
	return string(text)
}

// Recorded returns the attachments of a slice's package. vlans holds those of its networks, and master is the cluster's.
func Recorded(slice *krm.Object, vlans []int, master string) []Use {
	var records []record
	if err := json.Unmarshal([]byte(slice.Annotation(RecordKey)), &records); err != nil {
		for _, id := range vlans {
			records = append(records, record{Attachment: cni.Attachment{Master: master, VLAN: id}})
		}
	}
	uses := make([]Use, len(records))
	for i, r := range records {
		uses[i] = Use{Attachment: r.Attachment, Interface: r.Interface, From: diag.OriginOf(slice)}
	}
	return uses
}

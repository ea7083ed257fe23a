package health

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// conditions reads words such as Ready, Available=False and Progressing=False/Reason@2.
func conditions(words string) []Condition {
	var all []Condition
	for word := range strings.FieldsSeq(words) {
		c := Condition{Status: "True"}
		word, c.Time, _ = strings.Cut(word, "@")
		word, c.Reason, _ = strings.Cut(word, "/")
		c.Type = word
		if strings.Contains(word, "=") {
			c.Type, c.Status, _ = strings.Cut(word, "=")
		}
		all = append(all, c)
	}
	return all
}

func inShort(t *testing.T, v Verdict) string {
	t.Helper()
	assert.Check(t, (v.Reason == "") == (v.State == Ready), "%+v", v)
	text := string(v.State)
	for i, holds := range []bool{v.Available, v.Peering, v.Reconciling} {
		if holds {
			text += []string{" available", " peering", " reconciling"}[i]
		}
	}
	return text
}

func TestNephiosFiveRules(t *testing.T) {
	for words, want := range map[string]string{
		"":                                          "unknown",
		"Ready=False Available=Unknown":             "unknown",
		"Ready Stalled":                             "stalled",
		"Ready Available=False":                     "stalled",
		"Peering Available=False":                   "stalled",
		"Peering Available Reconciling=False":       "stalled",
		"Ready Available Peering":                   "stalled",
		"Ready Available Reconciling":               "stalled",
		"Available=False Reconciling=False":         "stalled",
		"Stalled Available=False Reconciling=False": "stalled",
		"Stalled Available Reconciling":             "stalled available reconciling",
		"Ready":                                     "ready available",
		"Peering":                                   "progressing available peering reconciling",
		"Reconciling Available=False":               "progressing reconciling",
		"Available":                                 "progressing available",
		"Stalled Ready Stalled=False":               "ready available",
		"Ready Available Ready=False":               "progressing available",
	} {
		assert.Check(t, inShort(t, Strict(conditions(words))) == want, "%q gives %+v", words, Strict(conditions(words)))
	}
}

func TestWhatOperatorsReallyWrite(t *testing.T) {
	up := []Deployment{{Wanted: 1, Counted: true, Replicas: 1, Updated: 1, Available: 1}}
	down := []Deployment{{Wanted: 1, Counted: true, Replicas: 1, Updated: 1}}
	for _, c := range []struct {
		provider, words string
		deployments     []Deployment
		want            string
	}{
		{"upf.free5gc.io", "Reconciling=False", nil, "progressing reconciling"},
		{"upf.free5gc.io", "Reconciling=False Available", nil, "ready available"},
		{"upf.free5gc.io", "Reconciling=False Available", down, "progressing reconciling"},
		{"upf.free5gc.io", "Available Stalled=False", nil, "stalled"},
		{"upf.free5gc.io", "Available Stalled=False", down, "stalled"},
		{"upf.free5gc.io", "Stalled=False Available", nil, "ready available"},
		{"upf.free5gc.io", "Reconciling=False", up, "ready available"},
		{"upf.free5gc.io", "", nil, "unknown"},
		{"amf.openairinterface.org", "Available Progressing", nil, "ready available"},
		{"amf.openairinterface.org", "Available=False Progressing", nil, "progressing reconciling"},
		{"amf.openairinterface.org", "Progressing=False/MinimumReplicasNotAvailable", nil, "progressing reconciling"},
		{"amf.openairinterface.org", "Available Progressing=False/ProgressDeadlineExceeded", nil, "stalled available"},
		{"amf.openairinterface.org", "ReplicaFailure", nil, "stalled"},
		{"du.openairinterface.org", "resourceCreation@2 invalidConfigInfo=False@1", nil, "ready available"},
		{"du.openairinterface.org", "invalidConfigInfo=False@2 resourceCreation@1", nil, "stalled"},
		{"cucp.openairinterface.org", "resourceCreation=False", nil, "stalled"},
		{"cucp.openairinterface.org", "resourceCreation", down, "progressing reconciling"},
		{"cuup.openairinterface.org", "resourceCreation@1 resourceDeletion@2", nil, "missing"},
		{"upf.notfree5gc.io", "Available", nil, "progressing available"},
		{"upf.example.org", "Ready", down, "progressing reconciling"},
		{"upf.example.org", "Ready=False Peering", up, "progressing available peering reconciling"},
	} {
		got := Translated(c.provider, conditions(c.words), c.deployments)
		assert.Check(t, inShort(t, got) == c.want, "%+v gives %+v", c, got)
	}
}

func TestADeploymentIsReadyOnceItsRolloutIsComplete(t *testing.T) {
	for reason, change := range map[string]func(*Deployment){
		"":                          func(*Deployment) {},
		"has not seen that yet":     func(d *Deployment) { d.Generation++ },
		"1 of 2 replicas available": func(d *Deployment) { d.Available-- },
		"updated 2 of 3":            func(d *Deployment) { d.Replicas++ },
		"scaled to 0":               func(d *Deployment) { d.Wanted = 0 },
		"is not available yet":      func(d *Deployment) { *d = Deployment{Wanted: 1} },
		"ProgressDeadlineExceeded":  func(d *Deployment) { d.Conditions = conditions("Available Progressing=False/ProgressDeadlineExceeded") },
	} {
		d := Deployment{Generation: 3, ObservedGeneration: 3, Wanted: 2, Counted: true, Replicas: 2, Updated: 2, Available: 2, Conditions: conditions("Available")}
		change(&d)
		v := d.Verdict()
		assert.Check(t, strings.Contains(v.Reason, reason) && (v.State == Ready) == (reason == ""), "want %q, got %+v", reason, v)
	}
}

func TestEveryReasonOfTheRollUp(t *testing.T) {
	for functions, want := range map[string]string{
		"Ready Ready":               "[Ready] NoNFsStalled AllNFsReady AllNFsPeered AllNFsReconciled",
		"Stalled Stalled":           "[Stalled] AllNFsStalled NoNFsReady NoNFsPeering NoNFsReconciling",
		"Ready Peering":             "[Peering Reconciling] NoNFsStalled SomeNFsReady AllUnPeeredNFsPeering AllUnReconciledNFsReconciling",
		"Ready Peering Reconciling": "[Peering Reconciling] NoNFsStalled SomeNFsReady SomeNFsPeering AllUnReconciledNFsReconciling",
		"Stalled Reconciling":       "[Stalled Reconciling] SomeNFsStalled NoNFsReady NoNFsPeering SomeNFsReconciling",
		"":                          "[] NoNFsStalled NoNFsReady NoNFsPeering NoNFsReconciling",
	} {
		verdicts := map[string]Verdict{}
		for i, c := range conditions(functions) {
			verdicts[fmt.Sprint(i)] = Strict([]Condition{c})
		}
		r := RollUp(verdicts)
		got := fmt.Sprint(r.True())
		for _, c := range r.Conditions {
			got += " " + c.Reason
		}
		assert.Check(t, got == want, "%q gives %s", functions, got)
	}
}

func TestMessagesSortAndCapTheirIDs(t *testing.T) {
	verdicts := map[string]Verdict{}
	for _, id := range "gfedcba" {
		verdicts[string(id)] = Verdict{State: Stalled}
	}
	assert.Equal(t, RollUp(verdicts).Conditions[0].Message, "a, b, c, d, e and 2 more")
}

package delivery

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"github.com/specialize/specialize/e2e/internal/apiserver"
	"github.com/specialize/specialize/e2e/internal/objects"
)

// startTime is how long each Job and each rollout takes. A tool that does not wait for one goes on within that time.
const startTime = 4 * time.Second

// kubelet stands in for the nodes, which the test's cluster lacks. It keeps a log of what it sees and does.
type kubelet struct {
	*apiserver.Server
	t   *testing.T
	log []string
	// seen has when each generation of an object first showed, and ended those that have been let run.
	seen  map[string]time.Time
	ended map[string]bool
}

func newKubelet(t *testing.T, server *apiserver.Server) *kubelet {
	return &kubelet{Server: server, t: t, seen: map[string]time.Time{}, ended: map[string]bool{}}
}

// list returns nothing for a kind that the cluster does not serve yet.
func list(t *testing.T, server *apiserver.Server, kinds string) (items []objects.Object) {
	for _, document := range objects.Parse(t, server.Kubectl(t, "", "get", kinds, "-A", "-o", "yaml").Stdout) {
		items = document.List("items")
	}
	return items
}

var digest = regexp.MustCompile(`-[0-9a-f]{8}$`)

// step looks at the cluster once. It returns an error while something has yet to end.
func (k *kubelet) step() (busy error) {
	workloads := list(k.t, k.Server, "jobs,deployments,persistentvolumeclaims")
	// The Widgets are read last and logged first, since the Job that follows them can come at once.
	all := append(list(k.t, k.Server, "widgets"), workloads...)
	keyOf := func(o objects.Object) string { return fmt.Sprint(o.Get("metadata", "uid"), o["spec"]) }
	nameOf := func(o objects.Object) string { return digest.ReplaceAllString(o.Name(), "") }
	for _, o := range all {
		if _, known := k.seen[keyOf(o)]; !known && o.Kind() != "PersistentVolumeClaim" {
			k.seen[keyOf(o)] = time.Now()
			k.log = append(k.log, "apply "+nameOf(o))
		}
	}
	for _, o := range workloads {
		switch {
		case o.Kind() == "PersistentVolumeClaim":
			if o.Text("status", "phase") != "Bound" {
				k.setStatus(o, `{"phase": "Bound"}`)
			}
		case time.Since(k.seen[keyOf(o)]) < startTime:
			busy = fmt.Errorf("%s is starting", o.ID())
		case !k.ended[keyOf(o)]:
			k.ended[keyOf(o)] = true
			k.log = append(k.log, "end "+nameOf(o))
			k.run(o)
		case o.Kind() == "Deployment" && o.Get("status", "unavailableReplicas") != nil:
			k.run(o)
		}
	}
	return busy
}

func (k *kubelet) run(o objects.Object) {
	if o.Kind() == "Deployment" {
		k.StartPods(k.t)
		return
	}
	k.setStatus(o, `{"startTime": "2020-01-01T00:00:00Z", "completionTime": "2020-01-01T00:00:01Z", "succeeded": 1,
		"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}`)
}

func (k *kubelet) setStatus(o objects.Object, status string) {
	k.Kubectl(k.t, "", "patch", o.Kind(), o.Name(), "-n", o.Text("metadata", "namespace"), "--subresource=status", "--type=merge", "-p", `{"status": `+status+"}").Must(k.t)
}

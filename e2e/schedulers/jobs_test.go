package schedulers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/objects"
	"github.com/specialize/specialize/e2e/internal/product"
)

const (
	training  = "training/pretrain.yaml"
	inference = "inference/serve.yaml"
)

// twoInALeaf makes the example's JobSet one that is submitted, with two pods that must be under one leaf.
var twoInALeaf = []string{"name: pretrain", "generateName: pretrain-", "within: spine", "within: leaf", "parallelism: 4", "parallelism: 2", "completions: 4", "completions: 2"}

func TestVolcanoStartsTheExamplesJobs(t *testing.T) {
	t.Parallel()
	server, fleet := startVolcano(t), exampleFleet(t)
	asSite(t, server, fleet, nvl72, func(t *testing.T, s *site) {
		s.scene(t, "the workloads are bound in their queue", s.bindsTheWorkloads)
		s.scene(t, "a job waits for its queue", func(t *testing.T) {
			s.Kubectl(t, "", "patch", "queue", "gpus", "--type=merge", "-p", `{"spec": {"capability": {"nvidia.com/gpu": 8}}}`).Must(t)
			s.submit(t, "pretrain")
			s.assertWaits(t, "pretrain")
		})
	})
	asSite(t, server, fleet, h100, func(t *testing.T, s *site) {
		s.scene(t, "the workloads are bound in their queue", s.bindsTheWorkloads)
		s.scene(t, "keep-within waits for one domain", s.waitsForOneDomain)
		s.scene(t, "keep-within finds the one domain with room", s.findsTheDomainWithRoom)
		s.scene(t, "prefer-within spreads", s.spreads)
		s.scene(t, "a leader whose workers come later starts, and they join it", func(t *testing.T) {
			s.occupy(t, 2, 2) // Volcano places the leader alone, so it may choose either leaf
			s.fit(t, s.blueprint(t, inference, "  annotations:\n", "  annotations:\n    leaderworkerset.sigs.k8s.io/exclusive-topology: kubernetes.io/os\n"))
			assert.Equal(t, s.awaitBound(t, "serve", 2), 1)
		})
	})
}

func TestKueueStartsTheExamplesJobs(t *testing.T) {
	t.Parallel()
	server, fleet := startKueue(t), exampleFleet(t)
	asSite(t, server, fleet, gcp, func(t *testing.T, s *site) {
		s.scene(t, "the workloads are bound in their queue", s.bindsTheWorkloads)
	})
	asSite(t, server, fleet, aws, func(t *testing.T, s *site) {
		s.scene(t, "the workloads are bound in their queue", s.bindsTheWorkloads)
		s.scene(t, "keep-within waits for one domain", s.waitsForOneDomain)
		s.scene(t, "keep-within finds the one domain with room", s.findsTheDomainWithRoom)
		s.scene(t, "prefer-within spreads", s.spreads)
		s.scene(t, "a leader and its workers pass over a domain that has room for just the workers", func(t *testing.T) {
			s.occupy(t, 2, 3)
			text := s.blueprint(t, inference, "size: 2", "size: 3")
			_, template, _ := strings.Cut(text, "    workerTemplate:\n")
			s.fit(t, text+"    leaderTemplate:\n"+template)
			assert.Equal(t, s.awaitBound(t, "serve", 3), 1)
		})
	})
}

func (s *site) bindsTheWorkloads(t *testing.T) {
	s.submit(t, "pretrain")
	s.awaitBound(t, "pretrain", 4) // under the one spine
	s.submit(t, "serve")
	assert.Equal(t, s.awaitBound(t, "serve", 2), 1)

	verdicts := s.list(t, s.verdicts)
	assert.Equal(t, len(verdicts), 2)
	for _, o := range verdicts {
		assert.Equal(t, o.Text("spec", "queue")+o.Text("status", "admission", "clusterQueue"), "gpus", o.ID())
	}
	for _, claim := range s.list(t, "resourceclaims") {
		assert.Check(t, claim.Get("status", "allocation") != nil, "the channel %s is not allocated", claim.Name())
	}
}

// waitsForOneDomain is for the example's LeaderWorkerSet as fleet wrote it, and for its JobSet through fit.
func (s *site) waitsForOneDomain(t *testing.T) {
	s.occupy(t, 1, 1)
	s.submit(t, "serve")
	s.fit(t, s.blueprint(t, training, twoInALeaf...))
	s.assertWaits(t, "serve")
	s.assertWaits(t, "pretrain")
}

func (s *site) findsTheDomainWithRoom(t *testing.T) {
	s.occupy(t, 1, 2)
	s.fit(t, s.blueprint(t, training, twoInALeaf...))
	assert.Equal(t, s.awaitBound(t, "pretrain", 2), 1)
}

func (s *site) spreads(t *testing.T) {
	s.occupy(t, 1, 1)
	s.scene(t, "a JobSet", func(t *testing.T) {
		s.fit(t, s.blueprint(t, training, append(slices.Clone(twoInALeaf), "keep-within", "prefer-within")...))
		assert.Equal(t, s.awaitBound(t, "pretrain", 2), 2)
	})
	s.fit(t, s.blueprint(t, inference, "keep-within", "prefer-within"))
	assert.Equal(t, s.awaitBound(t, "serve", 2), 2)
}

func TestFitGivesWhatFleetGives(t *testing.T) {
	t.Parallel()
	fleet := exampleFleet(t)
	for _, h := range []hardware{nvl72, h100, aws, gcp} {
		for _, file := range []string{training, inference} {
			t.Run(h.name+"/"+file, func(t *testing.T) {
				text, err := os.ReadFile(filepath.Join(fleet, "blueprints", file))
				assert.NilError(t, err)
				fitted := objects.Parse(t, product.Run(t, string(text), "fit", fleet, h.name).Must(t))
				deployed := objects.Where(objects.Read(t, filepath.Join(fleet, "sites", h.name, filepath.Dir(file))).All(), objects.Object.Deployable)
				objects.AssertSame(t, objects.ByID(t, fitted), objects.ByID(t, deployed))
			})
		}
	}
}

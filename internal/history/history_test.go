package history

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/functions"
	"github.com/specialize/specialize/internal/cli"
	"github.com/specialize/specialize/internal/krmtest"
	"github.com/specialize/specialize/lib/function"
)

const (
	histories = 30
	steps     = 12
)

// probeApp is an App beside the example's network functions, on their networks.
const probeApp = `apiVersion: specialize.krm/v1alpha1
kind: App
metadata: {name: probe}
spec:
  clusterSelector: {matchLabels: {tier: edge}}
  namespace: probe
  interfaces:
    test: {network: control}
  pools:
    clients: {network: internet, prefixLength: 24, nat: true}
  objects:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: probe}
    data: {probeAddress: "${interfaces.test.address}", vlan: "${interfaces.test.vlan}", pool: "${pools.clients.prefix}", nad: "${interfaces.test.nad}"}
`

var builtIn = sync.OnceValue(func() []function.Function { return functions.List(functions.Extras{}) })

// commit is a fleet after a run, with the values that have been in use and are not reclaimed.
type commit struct {
	files folder
	used  []value
}

// life is one fleet over time.
type life struct {
	*testing.T
	random  *rand.Rand
	dir     string
	onDisk  folder
	commits []commit
	story   []string
	// taken counts the runs that were accepted.
	taken int
}

// `make soak` runs many more.
func TestRandomHistoriesBreakNoRule(t *testing.T) {
	start := folder(krmtest.Load(t, filepath.Join(krmtest.Root(), "examples", "fleet")).Without("clusters.yaml"))
	for name, tier := range map[string]string{"regional": "core", "edge01": "edge", "edge02": "edge"} {
		start["clusters/"+name+".yaml"] = clusterFile(name, tier)
	}
	start["apps.yaml"] = probeApp
	start[legacyFile] = "apiVersion: specialize.krm/v1alpha1\nkind: SitePlan\nmetadata: {name: legacy}\n" +
		"spec:\n  cluster: legacy\n  networks:\n    control:\n      subnets:\n        " + legacySubnet + ": {reserved: true}\n"
	for seed := range uint64(histories * krmtest.Soak()) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			l := &life{T: t, random: rand.New(rand.NewPCG(seed, 0)), dir: t.TempDir(), commits: []commit{{}}}
			assert.Assert(t, l.try(l.draft(start)))
			for range steps {
				l.step()
			}
			assert.Assert(t, l.taken > 1, "every step was refused:\n%s", strings.Join(l.story, "\n"))
		})
	}
}

func (l *life) last() commit { return l.commits[len(l.commits)-1] }

func (l *life) draft(files folder) *draft {
	return &draft{Rand: l.random, files: maps.Clone(files), settings: map[string]string{}}
}

func (l *life) step() {
	switch l.random.IntN(14) {
	case 0:
		l.merge()
	case 1:
		l.revert()
	default:
		d, names := l.draft(l.last().files), slices.Sorted(maps.Keys(edits))
		for range 1 + l.random.IntN(2) {
			name := pick(d, names...)
			l.story = append(l.story, "* "+name)
			edits[name](d)
		}
		l.try(d)
	}
}

// merge joins two branches that have each added a site. Where both have written a file, ours counts.
func (l *life) merge() {
	l.story = append(l.story, "* merge two branches")
	base := l.last()
	var branches []folder
	for range 2 {
		d := l.draft(base.files)
		d.addSite()
		if !l.try(d) {
			return
		}
		branches = append(branches, l.last().files)
		l.commits[len(l.commits)-1] = base
	}
	merged := l.draft(branches[0])
	for name, text := range branches[1] {
		if merged.files[name] == base.files[name] {
			merged.files[name] = text
		}
	}
	l.try(merged)
}

// revert goes back one commit, as git would. No run can prevent that, so diff must tell if it frees a value.
func (l *life) revert() {
	if len(l.commits) < 3 {
		return
	}
	l.story = append(l.story, "* revert")
	undone, other := l.last(), l.TempDir()
	l.commits = l.commits[:len(l.commits)-1]
	undone.files.writeOver(other, nil)
	l.put(l.last().files)
	code, log := specialize("diff", other, l.dir, "--fail-on", "freed")
	planned := plannedIn(l.onDisk)
	for _, v := range valuesIn(undone.files) {
		if v.vlan == 0 && !planned.ContainsPrefix(v.prefix) && (code != 1 || !strings.Contains(log, "Values freed")) {
			l.fail("diff does not tell that the revert frees " + v.text + ":\n" + log)
		}
	}
}

func (l *life) put(files folder) {
	files.writeOver(l.dir, l.onDisk)
	l.onDisk = files
}

var advice = regexp.MustCompile(`run once with --(rename|rename-network|prune|reallocate)=([^\s;<]+)`)

// try runs fleet on a draft. After a refusal it follows one piece of the advice, as people do, and at last gives up.
func (l *life) try(d *draft) bool {
	for range 3 {
		l.put(d.files)
		args := []string{"fleet", l.dir, "--"}
		for _, key := range slices.Sorted(maps.Keys(d.settings)) {
			args = append(args, key+"="+d.settings[key])
		}
		code, log := specialize(args...)
		l.story = append(l.story, fmt.Sprint("$ fleet ", args[3:]), log)
		l.onDisk = readFolder(l.dir)
		if code == 0 {
			l.check(accepted{before: d.files, after: l.onDisk, settings: d.settings, log: log, pinned: d.pinned})
			return true
		}
		if code != 1 || strings.Contains(log, "internal error") || !maps.Equal(l.onDisk, d.files) {
			l.fail("a refused run has changed a file, or did not end with a plain error")
		}
		offers := advice.FindAllStringSubmatch(log, -1)
		if offers == nil {
			break
		}
		offer := pick(d, offers...)
		d.settings[strings.Replace(offer[1], "-network", "Network", 1)] = offer[2]
	}
	return false
}

func (l *life) check(a accepted) {
	used, faults := a.checkValues(l.last().used)
	faults = slices.Concat(faults, a.checkRemovals(), a.checkWarnings(), a.checkFiles(), a.checkClusters())
	if !maps.Equal(a.before, a.after) {
		if code, log := specialize("fleet", l.dir, "--check"); code != 0 {
			faults = append(faults, "the next run does not find what this one wrote:\n"+log)
		}
	}
	if len(faults) > 0 {
		l.fail(strings.Join(faults, "\n"))
	}
	l.commits = append(l.commits, commit{a.after, used})
	l.taken++
}

func (l *life) fail(fault string) {
	l.Helper()
	l.Fatalf("%s\nafter:\n%s", fault, strings.Join(l.story, "\n"))
}

func specialize(args ...string) (code int, log string) {
	var out bytes.Buffer
	code = cli.Run(builtIn(), args, cli.Streams{Out: &out, Err: &out})
	return code, out.String()
}

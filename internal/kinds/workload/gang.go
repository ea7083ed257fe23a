package workload

import (
	"slices"

	"github.com/specialize/specialize/lib/krm"
)

// start says when a controller makes the pods of one template.
type start struct {
	// name is what other templates of the workload call this one.
	name string
	// first is how many of the pods are made before any of them has a node, or 0 for all.
	first int
	after []wait
	// cause is the field that asks for the waits.
	cause krm.Field
}

// wait names a template whose pods must run first, or even end.
type wait struct {
	name    string
	mustEnd bool
}

func (p Pod) start() start {
	if p.role.start == nil {
		return start{}
	}
	return p.role.start(p)
}

// Order says which of a workload's pods exist at the same time. It is about the members, which are some of its templates.
type Order struct {
	// Gang is how many of the members' pods are made before any of them has a node. A scheduler that waits for more never
	// starts the workload.
	Gang int
	// Delay is the field that holds the other pods back. It exists only if there are some.
	Delay krm.Field
	// Phases holds the members that run at the same time, by their index, earliest first. None is without pods.
	Phases [][]int
}

// OrderOf works out the order in which the pods of one group start.
func OrderOf(pods []Pod, isMember func(i int) bool) Order {
	s := sequence{isMember: isMember, byName: map[string][]int{}, known: map[int]position{}}
	for i, p := range pods {
		s.starts = append(s.starts, p.start())
		s.byName[s.starts[i].name] = append(s.byName[s.starts[i].name], i)
	}
	order := Order{Phases: make([][]int, len(pods)+1)}
	for i, p := range pods {
		if !isMember(i) || p.Count() == 0 {
			continue
		}
		at, made := s.positionOf(i), p.Count()
		if at.waitsForMember {
			made = 0
		} else if first := s.starts[i].first; first > 0 {
			made = min(made, first)
		}
		if made < p.Count() && !order.Delay.Exists() {
			order.Delay = s.starts[i].cause
		}
		order.Gang += made
		order.Phases[at.phase] = append(order.Phases[at.phase], i)
	}
	order.Phases = slices.DeleteFunc(order.Phases, func(phase []int) bool { return len(phase) == 0 })
	return order
}

// sequence follows the waits among a workload's templates.
type sequence struct {
	starts   []start
	isMember func(int) bool
	byName   map[string][]int
	known    map[int]position
}

// position is where a template stands among the members.
type position struct {
	waitsForMember bool
	// phase counts the members that end, one after another, before the template starts.
	phase int
}

func (s sequence) positionOf(i int) position {
	at, isKnown := s.known[i]
	if isKnown {
		return at
	}
	s.known[i] = at // which ends a cycle
	for _, w := range s.starts[i].after {
		for _, j := range s.byName[w.name] {
			earlier := s.positionOf(j)
			if w.mustEnd && s.isMember(j) {
				earlier.phase++
			}
			at.waitsForMember = at.waitsForMember || earlier.waitsForMember || s.isMember(j)
			at.phase = max(at.phase, earlier.phase)
		}
	}
	s.known[i] = at
	return at
}

func statefulSetStart(p Pod) start {
	if p.above.up(2).Get("podManagementPolicy").Text() == "Parallel" {
		return start{}
	}
	return start{first: 1, cause: p.above.up(2)}
}

// replicatedJobStart is for a JobSet, and for the one inside a runtime.
func replicatedJobStart(p Pod) start {
	job, set := p.above.up(4), p.above.up(7)
	s := start{name: job.Get("name").Text(), cause: job.Get("dependsOn")}
	for _, other := range job.Get("dependsOn").Items() {
		s.after = append(s.after, wait{other.Get("name").Text(), other.Get("status").Text() == "Complete"})
	}
	if order := set.Get("spec", "startupPolicy", "startupPolicyOrder"); order.Text() == "InOrder" {
		jobs := p.above.up(5).Items()
		if at := slices.IndexFunc(jobs, func(other krm.Field) bool { return other.Get("name").Text() == s.name }); at > 0 {
			s.after, s.cause = append(s.after, wait{name: jobs[at-1].Get("name").Text()}), order
		}
	}
	// JobSet's webhook refuses the other pods of an exclusive Job until its first has a node.
	for _, holder := range []krm.Field{set, job.Get("template")} {
		annotations := holder.Get("metadata", "annotations")
		exclusive := annotations.Get("alpha.jobset.sigs.k8s.io/exclusive-topology")
		if exclusive.Exists() && !annotations.Get("alpha.jobset.sigs.k8s.io/node-selector").Exists() {
			s.first, s.cause = numberOr(job.Get("replicas"), 1), exclusive
		}
	}
	return s
}

const leaderName = "leader"

func leaderStart(Pod) start { return start{name: leaderName} }

// workersStart is for a LeaderWorkerSet, which can make the workers only once their leader has a node, or is ready.
func workersStart(p Pod) start {
	set := p.above[0]
	cause := set.Get("metadata", "annotations", "leaderworkerset.sigs.k8s.io/exclusive-topology")
	if policy := set.Get("spec", "startupPolicy"); policy.Text() == "LeaderReady" {
		cause = policy
	}
	switch {
	case !cause.Exists():
		return start{}
	case p.above.up(2).Get("leaderTemplate").Exists():
		return start{after: []wait{{name: leaderName}}, cause: cause}
	}
	return start{first: 1, cause: cause}
}

func mpiStart(p Pod) start {
	s := start{name: p.key, cause: p.above[0].Get("spec", "launcherCreationPolicy")}
	if p.key == "Launcher" && s.cause.Text() == "WaitForWorkersReady" {
		s.after = []wait{{name: "Worker"}}
	}
	return s
}

const rayClusterName = "cluster"

func rayClusterStart(Pod) start { return start{name: rayClusterName} }

// submitterStart is for a RayJob, which submits its work once its cluster is ready.
func submitterStart(p Pod) start {
	return start{after: []wait{{name: rayClusterName}}, cause: p.above.up(1)}
}

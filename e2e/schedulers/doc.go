// Package schedulers runs the GPU example on real Volcano and real Kueue, in clusters that have Node objects and no kubelet.
// JobSet, LeaderWorkerSet and Kubernetes' own controllers make the pods, so a test sees where a scheduler binds them.
package schedulers

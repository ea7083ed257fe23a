package kpt

import (
	"testing"

	"github.com/specialize/specialize/e2e/internal/githost"
)

// Repository is a folder of packages that kpt fetches with git.
type Repository string

// Publish commits all that the folder holds, under a tag.
func (r Repository) Publish(t testing.TB, tag string) {
	t.Helper()
	for _, args := range [][]string{{"init", "--initial-branch=main"}, {"add", "--all"}, {"commit", "--message=" + tag}, {"tag", tag}} {
		githost.Git(t, string(r), args...)
	}
}

// Get clones a package for deployment: its Kptfile and package context take dir's name, and its objects get merge keys.
func (r Repository) Get(t testing.TB, name, tag, dir string) {
	t.Helper()
	Run(t, "", "pkg", "get", "--for-deployment", "file://"+string(r)+"/.git/"+name+"@"+tag, dir).Must(t)
}

// Update merges a later tag of its upstream into a package that Get made.
func Update(t testing.TB, dir, tag string) {
	t.Helper()
	runIn(t, dir, "", "pkg", "update", ".@"+tag).Must(t) // kpt updates only below its working directory
}

package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"specialize": func() { os.Exit(run()) }})
}

func TestACableSheetGivesHyperNodes(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata"})
}

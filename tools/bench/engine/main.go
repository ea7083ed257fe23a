// Engine is the floor for a fleet of charts. It renders one chart with Helm's engine, once for each file of values, and
// does nothing with the result.
package main

import (
	"log"
	"os"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/engine"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: engine CHART VALUES...")
	}
	if err := render(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func render(dir string, valuesFiles []string) error {
	chart, err := loader.Load(dir)
	if err != nil {
		return err
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = common.KubeVersion{Version: "v1.34.0", Major: "1", Minor: "34"}
	for _, file := range valuesFiles {
		given, err := common.ReadValuesFile(file)
		if err != nil {
			return err
		}
		values, err := util.ToRenderValues(chart, given, common.ReleaseOptions{Name: "app", Namespace: "app", IsInstall: true}, capabilities)
		if err != nil {
			return err
		}
		if _, err := (engine.Engine{}).Render(chart, values); err != nil { //nolint:staticcheck // its context only serves lookup
			return err
		}
	}
	return nil
}

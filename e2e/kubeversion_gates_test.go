package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/specialize/specialize/e2e/internal/product"
)

// A real server exits on every gate that is reported for its release, and each gate of 1.21 that 1.34 exits on is reported.
func TestKubeVersionGates(t *testing.T) {
	t.Parallel()
	old := openGates(t, "1.21")
	// A server does not list its locked gates, so the table's own names are tried too.
	names := slices.Concat(old, openGates(t, "1.34"))
	for _, quoted := range regexp.MustCompile(`"([\w ]+)"`).FindAllStringSubmatch(readFile(t, product.Path("functions", "kubeversion", "retired.go")), -1) {
		names = append(names, strings.Fields(quoted[1])...)
	}
	slices.Sort(names)
	names = slices.Compact(names)

	for release, atLeast := range map[string]int{"1.21": 100, "1.34": 400} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			server, report := component(t, release, "kube-apiserver"), gateReport(t, release, names)
			refusal := func(pairs ...string) string {
				// The gates are read before --version ends the program, so no server starts.
				said := product.Exec(t, "", server, "--feature-gates="+strings.Join(pairs, ","), "--version").Stderr
				return regexp.MustCompile(`unrecognized feature gate.*|cannot set feature gate.*`).FindString(said)
			}
			unknown, reported := map[string]bool{}, 0
			for _, value := range []string{"=true", "=false"} {
				var passed []string
				for _, name := range names {
					if strings.Contains(report, "Pod "+name+value+": ") {
						reported++
						if !unknown[name] {
							said := refusal(name + value)
							assert.Check(t, said != "", "%s%s is reported, but the server takes it", name, value)
							unknown[name] = strings.HasPrefix(said, "unrecognized")
						}
					} else if slices.Contains(old, name) {
						passed = append(passed, name+value)
					}
				}
				assert.Equal(t, refusal(passed...), "")
			}
			assert.Assert(t, reported >= atLeast, reported)
		})
	}
}

func component(t *testing.T, release, name string) string {
	t.Helper()
	return product.Tool(t, "kubernetes-"+release+".*/bin/"+name)
}

// openGates returns the alpha and beta gates of a release.
func openGates(t *testing.T, release string) (names []string) {
	help := product.Exec(t, "", component(t, release, "kube-apiserver"), "--help").Must(t)
	for _, gate := range regexp.MustCompile(`(\w+)=true\|false \(`).FindAllStringSubmatch(help, -1) {
		names = append(names, gate[1])
	}
	assert.Assert(t, len(names) > 80, names)
	return names
}

// gateReport checks a Pod for each value of each gate. It sends a ResourceList, whose results are never cut short.
func gateReport(t *testing.T, target string, names []string) string {
	var input strings.Builder
	input.WriteString("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n")
	for _, name := range names {
		for _, pair := range []string{name + "=true", name + "=false"} {
			fmt.Fprintf(&input, "- {apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: c, image: i, command: [kube-apiserver, --feature-gates=%[1]s]}]}}\n", pair)
		}
	}
	_, report, _ := strings.Cut(product.Run(t, input.String(), "kube-version", "--", "target="+target, "mode=check").Stdout, "\nresults:")
	return report
}

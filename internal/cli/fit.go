package cli

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/fleet"
	"github.com/specialize/specialize/internal/fleet/fit"
	"github.com/specialize/specialize/internal/pipeline"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

func fitCommand(functions []function.Function, streams Streams) *cobra.Command {
	var like string
	command := &cobra.Command{
		Use:   "fit DIR CLUSTER",
		Short: "Fit a job on standard input to one of a fleet's clusters",
		Long: `Gives the objects on standard input what the fleet in DIR would give them on CLUSTER: its NVLink, its rails, a place in
its network, its queue and its Kubernetes version. It prints them, with a PodGroup or a ComputeDomain where one is needed,
and changes no file. If a job cannot run there, it prints nothing to standard output.

A job with generateName that needs such an object gets a name with a random ending, as it would from the API server.`,
		Example: "specialize fit fleet h100 < job.yaml | kubectl create -f -",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || args[0] == "" || args[1] == "" || isTerminal(streams.In) {
				return errors.New("fit takes a folder, a cluster and a job, as in: specialize fit fleet h100 < job.yaml")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			site, err := streams.readSite(pipeline.NewRunner(functions), args[0], args[1], like)
			if err == nil {
				err = streams.fit(site)
			}
			return asFailure(err)
		},
	}
	command.Flags().StringVar(&like, "like", "", "take the values and settings of the cluster's `PACKAGE`, and not those of the whole cluster")
	return command
}

func (s Streams) readSite(runner pipeline.Runner, dir, cluster, like string) (site *fit.Site, err error) {
	files, err := readFolder(dir, tree.Options{Generated: true, OnlyCluster: cluster})
	if err != nil {
		return nil, err
	}
	list, err := files.Parse()
	if err != nil {
		return nil, err
	}
	info := function.Info{Name: "fleet", SeesBlueprints: true, StoresSettings: true}
	host := function.Host{Directory: true, Driver: new(stepFlags).lend(files.Dir, tree.NewFolder(files, files))}
	results := function.New(info, func(c *function.Call[fleet.Settings]) error {
		site = fleet.SiteForJobs(c.Context, c.Settings, runner, cluster, like)
		return nil
	}).Run(list, function.Input{Host: host})
	s.report(results)
	if results.Failed() {
		return nil, failure{}
	}
	return site, nil
}

func (s Streams) fit(site *fit.Site) error {
	data, err := tree.ReadAll(s.In)
	if err != nil {
		return err
	}
	objects, err := krm.Parse("", data)
	if err != nil {
		return err
	}
	if len(objects) == 0 {
		return errors.New("there is no object on standard input; give a job, as in: specialize fit fleet h100 < job.yaml")
	}
	const suffixLength = 5
	fitted, results := site.Fit(objects, func() string { return rand.String(suffixLength) })
	s.report(results.Unique())
	if results.Failed() {
		return failure{}
	}
	var out bytes.Buffer
	for i, o := range fitted {
		text, err := o.YAML()
		if err != nil {
			return err
		}
		if i > 0 {
			out.WriteString("---\n")
		}
		fmt.Fprintf(&out, "%s\n", bytes.TrimRight(text, "\n"))
	}
	_, err = out.WriteTo(s.Out)
	return err
}

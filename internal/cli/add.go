package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/specialize/specialize/internal/cli/tree"
	"github.com/specialize/specialize/internal/layout"
	"github.com/specialize/specialize/internal/pipeline/helm"
	"github.com/specialize/specialize/lib/function"
	"github.com/specialize/specialize/lib/krm"
)

func addCommand(streams Streams) *cobra.Command {
	var a addition
	var selectors []string
	command := &cobra.Command{
		Use:     "add DIR SOURCE",
		Short:   "Copy a chart, a folder or a file into a fleet, and write its App",
		Example: "specialize add fleet metallb-0.15.2.tgz --selector tier=edge",
		Long: `Copies SOURCE into the fleet's blueprints/, and writes an App for it to apps/. SOURCE lies on this machine: a chart's folder or
archive, a kustomization, a kpt package, a folder of YAML, or one file. Nothing is fetched, so run helm pull first.
Another version of a chart that has its App already goes beside the first, for a revision to name.`,
		Args: func(_ *cobra.Command, args []string) (err error) {
			if len(args) != 2 || args[0] == "" || args[1] == "" {
				return errors.New("add takes a fleet and what to add, as in: specialize add fleet metallb-0.15.2.tgz")
			}
			if a.name != "" && !layout.IsName(a.name) {
				return fmt.Errorf("--name %q %s", a.name, layout.NameRule)
			}
			if a.selector, err = labels.ConvertSelectorToLabelsMap(strings.Join(selectors, ",")); err != nil {
				return fmt.Errorf("--selector is no list of labels (%w); write it as tier=edge", err)
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return asFailure(a.run(args[0], args[1], streams)) },
	}
	command.Flags().StringVar(&a.name, "name", "", "the `NAME` of the App and its blueprint; the default is that of the chart, the folder or the file")
	command.Flags().StringArrayVar(&selectors, "selector", nil, "run it only on the clusters with the label `KEY=VALUE`; the default is every cluster")
	return command
}

// addition is one run of add.
type addition struct {
	name     string
	selector labels.Set

	// files has paths that are relative to the blueprint. For an archive it is the one file.
	files     []krm.File
	isArchive bool
	// version is set for a chart.
	version string
}

func (a *addition) run(fleet, source string, streams Streams) (err error) {
	dir, err := folder(fleet)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, "Kptfile")); err != nil {
		return fmt.Errorf("%s has no Kptfile, so it is not a fleet; name the fleet's top folder, or start one with `specialize init %[1]s`", fleet)
	}
	if err := a.read(source); err != nil {
		return err
	}
	unlock, err := tree.Lock(dir, func() { streams.sayf("waiting for another run on %s\n", fleet) })
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	target, err := tree.Read(dir, tree.Options{Generated: true})
	if err != nil {
		return err
	}
	list, err := target.Parse()
	if err != nil {
		return err
	}
	hasApp := slices.ContainsFunc(list.Of(function.App()), func(o *krm.Object) bool { return o.Name() == a.name })
	home, appFile := a.home(hasApp), path.Join("apps", a.name+".yaml")
	if err := a.checkIsNew(dir, home, appFile, hasApp); err != nil {
		return err
	}
	var changes []tree.Change
	for _, file := range a.files {
		changes = append(changes, tree.Change{Path: path.Join(home, file.Path), New: append([]byte{}, file.Data...)})
	}
	next := fmt.Sprintf("wrote %s; next, name the version that sites run in the revision of the App %s, or of an Override", home, a.name)
	if !hasApp {
		text, err := a.app().YAML()
		if err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Join(dir, schemaFile)); err == nil {
			text = append([]byte("# yaml-language-server: $schema=../"+schemaFile+"\n"), text...)
		}
		changes = append(changes, tree.Change{Path: appFile, New: text})
		next = fmt.Sprintf("wrote %s and %s; next, run: specialize fleet %s", home, appFile, fleet)
	}
	if err := target.Write(changes); err != nil {
		return err
	}
	streams.sayf("%s\n", next)
	return nil
}

// read takes in the source, and refuses one that a run could not use.
func (a *addition) read(source string) (err error) {
	info, err := os.Stat(source)
	if err != nil {
		return fmt.Errorf("there is no file or folder %s; nothing is fetched, so get a chart with `helm pull` first", source)
	}
	abs, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	if a.files, err = tree.ReadForCopy(abs); err != nil {
		return err
	}
	name := filepath.Base(abs)
	if !info.IsDir() {
		a.isArchive = strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz")
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	if a.isArchive || slices.ContainsFunc(a.files, func(f krm.File) bool { return f.Path == "Chart.yaml" }) {
		name, a.version, err = helm.Identify(filepath.ToSlash(source), a.files, a.isArchive)
	} else {
		err = checkHasObjects(source, a.files)
	}
	if a.isArchive {
		a.files[0].Path = ""
	}
	if a.name = cmp.Or(a.name, strings.ToLower(name)); err == nil && !layout.IsName(a.name) {
		err = fmt.Errorf("%q %s, and give it with --name", a.name, layout.NameRule)
	}
	return err
}

// checkHasObjects parses what a run would parse. A package and a kustomization may have other files in its own way.
func checkHasObjects(source string, files []krm.File) error {
	isSpecial := func(f krm.File) bool {
		return slices.Contains([]string{"Chart.yaml", "Kptfile", ".krmignore", "kustomization.yaml", "kustomization.yml", "Kustomization"}, path.Base(f.Path))
	}
	if slices.ContainsFunc(files, isSpecial) {
		return nil
	}
	list, err := krm.ReadFiles(slices.DeleteFunc(slices.Clone(files), func(f krm.File) bool { return !tree.IsResourceFile(path.Base(f.Path)) }))
	if err != nil {
		return fmt.Errorf("in %s: %w", source, err)
	}
	if len(list.Items()) == 0 {
		return fmt.Errorf("%s holds no chart and no Kubernetes object; name the folder with Chart.yaml, or the YAML files", source)
	}
	return nil
}

// home returns the blueprint's folder or archive.
func (a *addition) home(isLaterVersion bool) string {
	name := a.name
	if a.isArchive {
		name += "-" + a.version + ".tgz"
	} else if isLaterVersion && a.version != "" {
		name += "@" + a.version
	}
	return path.Join(layout.Blueprints, name)
}

func (a *addition) checkIsNew(dir, home, appFile string, hasApp bool) error {
	plain := path.Join(layout.Blueprints, a.name)
	taken := []string{home, plain + "@" + a.version, plain + "-" + a.version + ".tgz"}
	data, _ := tree.ReadFile(filepath.Join(dir, plain, "Chart.yaml")) // there need be no such chart
	described, err := krm.ParseData(data)
	if !hasApp || err == nil && described.Get("version").Text() == a.version {
		taken = append(taken, plain)
	}
	if !hasApp {
		taken = append(taken, appFile)
	}
	for _, name := range taken {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("the fleet has %s already, and nothing was written; remove that, or give another --name", name)
		}
	}
	if hasApp && a.version == "" {
		return fmt.Errorf("the fleet has an App %s already, and nothing was written; give another --name", a.name)
	}
	return nil
}

func (a *addition) app() *krm.Object {
	o := krm.New(function.App(), a.name)
	spec := krm.Map().With("clusterSelector", krm.Map().With("matchLabels", krm.StrMap(a.selector).Flow().OrAbsent()).OrAbsent())
	if a.isArchive { // so that the next version can lie beside this one
		spec.With("revision", krm.Str(a.version))
	}
	o.Get("spec").Set(spec)
	return o
}

package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/specialize/specialize/internal/cli/crd"
	"github.com/specialize/specialize/lib/function"
)

func crdsCommand(functions []function.Function, streams Streams) *cobra.Command {
	var porch, editor bool
	var namespace string
	command := &cobra.Command{
		Use:     "crds",
		Short:   "Print the schemas of the App, the Override and our other kinds",
		Example: "specialize crds --porch | kubectl apply -f -",
		Long: `Prints the CustomResourceDefinitions of our kinds, for validators. No cluster needs them, but for that of Porch, which needs
the SitePlan's and the right to read SitePlans. --editor prints the JSON Schema that init writes to ` + schemaFile + `.`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("porch-namespace") && !porch {
				return errors.New("--porch-namespace goes with --porch; add that")
			}
			if faults := validation.IsDNS1123Label(namespace); len(faults) > 0 {
				return fmt.Errorf("--porch-namespace %q is no namespace: %s", namespace, strings.Join(faults, "; "))
			}
			text, err := crd.All(functions)
			if porch {
				text, err = crd.ForPorch(functions, namespace)
			} else if editor {
				text, err = crd.ForEditors(functions)
			}
			if err == nil {
				_, err = streams.Out.Write(text)
			}
			if err != nil {
				return failure{err}
			}
			return nil
		},
	}
	command.Flags().BoolVar(&porch, "porch", false, "print only what Porch's cluster needs: the SitePlan's definition, and RBAC")
	command.Flags().StringVar(&namespace, "porch-namespace", crd.PorchNamespace, "the `NAMESPACE` of the service account porch-controllers")
	command.Flags().BoolVar(&editor, "editor", false, "print one JSON Schema, with which an editor completes and checks Apps and Overrides")
	command.MarkFlagsMutuallyExclusive("porch", "editor")
	return command
}

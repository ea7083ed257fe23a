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
	var porch bool
	var namespace string
	command := &cobra.Command{
		Use:   "crds",
		Short: "Print the CustomResourceDefinitions of the SitePlan and of each function's config",
		Long: `Prints the CustomResourceDefinitions of the SitePlan and of each function's config kind, for editors and validators.
Porch's cluster needs only the SitePlan's, and the right to read SitePlans:

  specialize crds --porch | kubectl apply -f -`,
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
	return command
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/cachewatch/cachewatch/queries"
)

func resolveCommand(a *app) *cobra.Command {
	var at, version string
	cmd := triageCommand(a, queries.ActionResolve, &cobra.Command{
		Use:   "resolve ID...",
		Short: "Say that an incident is fixed, and watch for its return",
		Long: `Say that an incident is fixed. A break from after --at makes it regressed,
unless it is on a version before --version. Older logs that arrive late do not.`,
		Example: `  cachewatch resolve 7f3a9c1 --at "2026-12-17 16:30" --version 413`,
	}, func(event *queries.Event) error {
		fixed, err := a.pastTime("--at", at)
		if event.FixedVersion = given(version); !fixed.IsZero() {
			event.EffectiveAt = &fixed
		}
		return err
	})
	cmd.Flags().StringVar(&at, "at", "", "the `time` when the fix went out (default: now)")
	cmd.Flags().StringVar(&version, "version", "", "the first `version` of the application with the fix")
	return cmd
}

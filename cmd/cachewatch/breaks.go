package main

import (
	"github.com/spf13/cobra"

	"github.com/cachewatch/cachewatch/internal/render"
	"github.com/cachewatch/cachewatch/internal/show"
	"github.com/cachewatch/cachewatch/queries"
)

func breaksCommand(a *app) *cobra.Command {
	var flags filterFlags
	cmd := &cobra.Command{
		Use:   "breaks",
		Short: "List calls that lost their cache, the most wasteful first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			filter, err := flags.parse(a, cmd)
			if err != nil {
				return err
			}
			ctx := cmd.Context()
			breaks, err := list(ctx, a, filter, func(r *queries.Reader) ([]queries.Break, error) { return r.Breaks(ctx, filter) })
			if err != nil {
				return err
			}
			return a.print(breaks, func(p *render.Page) {
				if len(breaks) > 0 {
					show.Breaks(p, breaks)
				}
				endList(p, len(breaks), filter, "breaks")
			})
		},
	}
	flags.addList(cmd)
	cmd.Flags().StringVar(&flags.Session, "session", "", "only in the session with this `id`")
	cmd.Flags().StringVar(&flags.Incident, "incident", "", "only of the incident with this `id`")
	return cmd
}

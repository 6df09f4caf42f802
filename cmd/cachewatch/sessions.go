package main

import (
	"github.com/spf13/cobra"

	"github.com/cachewatch/cachewatch/internal/render"
	"github.com/cachewatch/cachewatch/internal/show"
	"github.com/cachewatch/cachewatch/queries"
)

func sessionsCommand(a *app) *cobra.Command {
	var flags filterFlags
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List sessions, the most wasteful first",
		Long: `List sessions, the most wasteful first. A filter picks the sessions that have
such a call or break; the figures are always those of the whole session.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			filter, err := flags.parse(a, cmd)
			if err != nil {
				return err
			}
			ctx := cmd.Context()
			sessions, err := list(ctx, a, filter, func(r *queries.Reader) ([]queries.Session, error) { return r.Sessions(ctx, filter) })
			if err != nil {
				return err
			}
			return a.print(sessions, func(p *render.Page) {
				if len(sessions) > 0 {
					show.Sessions(p, sessions)
				}
				endList(p, len(sessions), filter, "sessions")
			})
		},
	}
	flags.addList(cmd)
	cmd.Flags().StringVar(&flags.Incident, "incident", "", "only sessions hit by the incident with this `id`")
	return cmd
}

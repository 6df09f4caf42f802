package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/cachewatch/cachewatch/queries"
)

func noteCommand(a *app) *cobra.Command {
	return triageCommand(a, queries.ActionNote, &cobra.Command{
		Use:     "note ID... TEXT",
		Short:   "Add a note to an incident's history",
		Long:    "Add a note to an incident's history, and leave its state as it is. The text is\nthe last argument, or --note.",
		Example: `  cachewatch note 7f3a9c1 "the registry is a map"`,
	}, func(event *queries.Event) error {
		if event.Note == nil {
			return errors.New("a note needs its text, after the id or in --note")
		}
		return nil
	})
}

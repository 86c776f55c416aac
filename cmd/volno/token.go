package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"volno/account"
	"volno/internal/sheet"
)

func newTokenCommand(a *app) *cobra.Command {
	token := newParentCommand("token", "Make and revoke API tokens for programs")
	token.Long = "These commands work on the scheduler's store, whether or not a scheduler is running."
	token.AddCommand(newTokenListCommand(a), newTokenAddCommand(a), newTokenRevokeCommand(a))
	return token
}

// storeOwner manages every token: whoever can open the store is as good as an admin.
var storeOwner = account.Account{Role: account.Admin}

func newTokenListCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the tokens of all accounts", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	return a.onAccounts(cmd, func(ctx context.Context, accounts *account.Store, _ []string) error {
		tokens, err := accounts.Tokens(ctx, storeOwner)
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(tokens)
		}
		return sheet.Print(a.stdout, func(table sheet.Writer) error {
			err := table.Table("", []sheet.Column{
				{Name: "ID"}, {Name: "NAME"}, {Name: "ACCOUNT"}, {Name: "ROLE"}, {Name: "CREATED"}, {Name: "LAST USED"},
			})
			for _, token := range tokens {
				created := token.Created.In(a.config.Timezone).Format(time.DateOnly)
				used := cmp.Or(a.localTime(token.LastUsed), "never")
				err = cmp.Or(err, table.Row(fmt.Sprint(token.ID), token.Name, token.Account, token.Role, created, used))
			}
			return err
		})
	})
}

func newTokenAddCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "add NAME", Short: "Make a token and print it, this once", Args: cobra.ExactArgs(1),
		Example: "  volno token add prometheus > /etc/prometheus/volno.token",
	}
	owner := cmd.Flags().String("user", account.AdminName, "`name` of the account that it acts as")
	role := cmd.Flags().String("role", string(account.Viewer), "the most that it may do: viewer, curator or admin")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	return a.onAccounts(cmd, func(ctx context.Context, accounts *account.Store, args []string) error {
		if *owner == account.AdminName { // which is missing if no scheduler has started yet
			if err := accounts.AddAdmin(ctx); err != nil {
				return err
			}
		}
		token, err := accounts.AddToken(ctx, *owner, args[0], account.Role(*role))
		if err == nil && *asJSON {
			return a.printJSON(token)
		}
		return a.confirm(err, "%s", token.Secret)
	})
}

func newTokenRevokeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "revoke ID", Short: "End a token", Args: cobra.ExactArgs(1)}
	return a.onAccounts(cmd, func(ctx context.Context, accounts *account.Store, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return errors.New("give the token's id, from `volno token list`")
		}
		return a.confirm(accounts.RevokeToken(ctx, storeOwner, id), "Revoked token %d.", id)
	})
}

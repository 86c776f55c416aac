package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"volno/account"
	"volno/internal/sheet"
)

func newUserCommand(a *app) *cobra.Command {
	user := newParentCommand("user", "Manage the console's accounts and passwords")
	user.Long = "These commands work on the scheduler's store, whether or not a scheduler is running.\n" +
		"A password is asked for on the terminal, or else read from the first line of standard input."
	user.AddCommand(newUserListCommand(a), newUserAddCommand(a), newUserPasswdCommand(a), newUserRoleCommand(a),
		newUserRemoveCommand(a))
	return user
}

// onAccounts completes cmd so that it runs do on the account store.
func (a *app) onAccounts(
	cmd *cobra.Command, do func(ctx context.Context, accounts *account.Store, args []string) error,
) *cobra.Command {
	cmd.PreRunE = a.loadConfig
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Name() == "add" { // an account or a token may come before the scheduler's first start
			if err := a.makeHome(); err != nil {
				return err
			}
		}
		store, err := a.openJobs(cmd.Context())
		if err != nil {
			return err
		}
		admin := account.AdminPassword{
			Setting: a.config.Scheduler.Password, File: a.config.Path(account.PasswordFileName),
		}
		return do(cmd.Context(), account.NewStore(store.db, admin), args)
	}
	return cmd
}

func newUserListCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the accounts", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	return a.onAccounts(cmd, func(ctx context.Context, accounts *account.Store, _ []string) error {
		all, err := accounts.List(ctx)
		if err != nil {
			return err
		}
		if *asJSON {
			return a.printJSON(all)
		}
		return sheet.Print(a.stdout, func(table sheet.Writer) error {
			err := table.Table("", []sheet.Column{{Name: "NAME"}, {Name: "ROLE"}, {Name: "CREATED"}})
			for _, one := range all {
				err = cmp.Or(err,
					table.Row(one.Name, one.Role, one.Created.In(a.config.Timezone).Format(time.DateOnly)))
			}
			return err
		})
	})
}

func newUserAddCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "add NAME", Short: "Add an account", Args: cobra.ExactArgs(1),
		Example: "  volno user add jana --role curator"}
	role := cmd.Flags().String("role", string(account.Viewer),
		"viewer (reads), curator (also edits titles and tasks) or admin (also manages jobs and accounts)")
	return a.onAccounts(cmd, func(ctx context.Context, accounts *account.Store, args []string) error {
		role, err := account.ParseRole(*role)
		if err != nil {
			return err
		}
		if err := accounts.CheckNew(ctx, args[0], role); err != nil {
			return err
		}
		password, err := a.askPassword(ctx, cmd.InOrStdin())
		if err != nil {
			return err
		}
		return a.confirm(accounts.Add(ctx, args[0], role, password), "Added %s as %s.", args[0], role)
	})
}

func newUserPasswdCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "passwd NAME", Aliases: []string{"password"}, Args: cobra.ExactArgs(1),
		Short: "Change a password, which signs the account out everywhere; its API tokens stay"}
	return a.onAccounts(cmd, func(ctx context.Context, accounts *account.Store, args []string) error {
		if err := accounts.CheckExists(ctx, args[0]); err != nil {
			return err
		}
		password, err := a.askPassword(ctx, cmd.InOrStdin())
		if err != nil {
			return err
		}
		return a.confirm(accounts.SetPassword(ctx, args[0], password), "Changed the password of %s.", args[0])
	})
}

func newUserRoleCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "role NAME viewer|curator|admin", Short: "Change a role", Args: cobra.ExactArgs(2)}
	return a.onAccounts(cmd, func(ctx context.Context, accounts *account.Store, args []string) error {
		role, err := account.ParseRole(args[1])
		if err != nil {
			return err
		}
		return a.confirm(accounts.SetRole(ctx, args[0], role), "%s is now %s.", args[0], role)
	})
}

func newUserRemoveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "remove NAME", Aliases: []string{"rm", "delete"}, Short: "Remove an account", Args: cobra.ExactArgs(1),
	}
	return a.onAccounts(cmd, func(ctx context.Context, accounts *account.Store, args []string) error {
		return a.confirm(accounts.Remove(ctx, args[0]), "Removed %s.", args[0])
	})
}

// confirm says what was done, unless it failed.
func (a *app) confirm(failure error, format string, args ...any) error {
	if failure == nil {
		fmt.Fprintf(a.stdout, format+"\n", args...)
	}
	return failure
}

// askPassword takes no flag, because other users of the machine can read a command's arguments.
func (a *app) askPassword(ctx context.Context, input io.Reader) (string, error) {
	terminal, ok := input.(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		line, err := bufio.NewReader(io.LimitReader(input, 8<<10)).ReadString('\n')
		if line == "" {
			return "", fmt.Errorf("give the password on standard input: %w", err)
		}
		return strings.TrimRight(line, "\r\n"), nil
	}
	// In raw mode Ctrl-C ends the read, and the terminal is restored afterwards.
	state, err := term.MakeRaw(int(terminal.Fd()))
	if err != nil {
		return "", err
	}
	defer term.Restore(int(terminal.Fd()), state) //nolint:errcheck // nothing more can be done
	prompt := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{terminal, a.stderr}, "")
	password, err := prompt.ReadPassword("Password: ")
	if err != nil {
		return "", errors.New("no password was given")
	}
	if again, _ := prompt.ReadPassword("Once more: "); again != password {
		return "", errors.New("the two passwords differ")
	}
	return password, ctx.Err()
}

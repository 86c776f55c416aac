package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"volno/account"
	"volno/config"
	"volno/internal/sheet"
	"volno/kramerius"
)

type initOptions struct {
	acronym   string
	authority bool
}

func newInitCommand(a *app) *cobra.Command {
	var options initOptions
	cmd := &cobra.Command{
		Use:   "init [ADDRESS]",
		Short: "Check your library's address, and write a first config",
		Long: "Check your library's address, and write a first config. An existing one is never changed.\n\n" +
			"ADDRESS is the host of its Kramerius, a page of its reader, or its API.\n" +
			"On a terminal, Volno asks for it.",
		Example: "  volno init kramerius.example.org --authority\n" +
			"  volno init https://kramerius.example.org/search/api/client/v7.0 --acronym mylib",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.runInit(cmd.Context(), args, options) },
	}
	cmd.Flags().StringVar(&options.acronym, "acronym", "", "the library's short `name` (default what it calls itself)")
	cmd.Flags().BoolVar(&options.authority, "authority", false,
		"have Volno download the Czech National Library's files of who died when")
	return cmd
}

func (a *app) runInit(ctx context.Context, args []string, options initOptions) (err error) {
	if options.acronym != "" && !config.IsAcronym(options.acronym) {
		return fmt.Errorf("--acronym: %.40q may hold only letters, digits, _ and -", options.acronym)
	}
	if a.config, err = config.Locate(a.homeFlag, a.configFlag); err != nil {
		return err
	}
	address, err := a.libraryAddress(ctx, args)
	if err != nil {
		return err
	}
	found, err := kramerius.Discover(ctx, address,
		kramerius.Options{UserAgent: userAgent(), Timeout: a.config.Harvest.Timeout})
	if err != nil {
		return withAddressHint(err)
	}
	starter := config.Starter{Library: found.Instance, Authority: options.authority}
	starter.Library.Acronym = cmp.Or(options.acronym, found.Instance.Acronym)
	if !config.IsAcronym(starter.Library.Acronym) {
		starter.Library.Acronym = config.AcronymFrom(found.Instance.URL)
	}
	fmt.Fprintf(a.stdout, "Found %s: Kramerius %s, with %d titles to judge.\n",
		starter.Library.Acronym, sheet.Printable(found.Version), found.Titles)

	if err := a.writeStarter(starter); err != nil {
		return err
	}
	return a.printFirstSteps(starter)
}

func (a *app) libraryAddress(ctx context.Context, args []string) (string, error) {
	if len(args) == 1 {
		return args[0], nil
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return "", errors.New("name your library's address, as in `volno init kramerius.example.org`")
	}
	fmt.Fprint(a.stderr, "The address of your library's Kramerius, such as kramerius.example.org: ")
	typed := make(chan string, 1)
	go func() { // Ctrl-C does not end a read
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // Discover refuses an empty one
		typed <- line
	}()
	select {
	case line := <-typed:
		return line, nil
	case <-ctx.Done():
		return "", errors.New("no address was given")
	}
}

func withAddressHint(err error) error {
	switch {
	case errors.Is(err, kramerius.ErrNoAPI):
		return fmt.Errorf("%w.\nA reader such as digitalniknihovna.cz is on another host than the library. "+
			"Ask the library's admin for\nthe API's address, which ends in /search/api/client/v7.0 or /search/api/v5.0",
			err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("%w; for a server without TLS, start the address with http://", err)
	default:
		return err
	}
}

// writeStarter makes a file that only its owner reads, since it comes to hold secrets.
func (a *app) writeStarter(starter config.Starter) error {
	path := a.config.FileToEdit()
	text, err := starter.File()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return a.refuseOverwrite(starter)
	}
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path)) // half a config would block the next attempt
	}
	return nil
}

// refuseOverwrite says what to add by hand to the config that exists.
func (a *app) refuseOverwrite(starter config.Starter) error {
	existing, err := config.Load(a.homeFlag, a.configFlag)
	if err != nil {
		existing = a.config // the next command names its mistakes
	}
	entry, err := a.config.Entry(starter.Library)
	if err != nil {
		return err
	}
	advice := "To add the library, list it under instances:\n" + entry
	if slices.ContainsFunc(existing.Instances, func(i config.Instance) bool { return i.URL == starter.Library.URL }) {
		advice = "It has this library already."
	}
	if starter.Authority && len(existing.Authority.Sources) == 0 {
		advice += "\nTo use the authority file, set authority.sources to:\n" + strings.Join(config.NationalSources, "\n")
	}
	return fmt.Errorf("%s exists, and stays as it is. %s", a.config.FileToEdit(), advice)
}

func (a *app) printFirstSteps(starter config.Starter) error {
	out := bufio.NewWriter(a.stdout)
	fmt.Fprintf(out, "Wrote %s.\n\n", a.config.FileToEdit())
	if !starter.Authority {
		fmt.Fprint(out, "First turn on `authority` in that file. It tells Volno who died when; without it,\n"+
			"fewer books open, and one whose author lived long can open too soon.\n\n")
	}
	fmt.Fprint(out, "Next, run `volno all`")
	if a.homeFlag != "" || a.configFlag != "" {
		fmt.Fprint(out, ", with the same --home or --config")
	}
	fmt.Fprintf(out, ". It harvests and judges, now and every day.\n"+
		"Sign in at http://%s/ as admin, with the password that it writes to %s.\n"+
		"Nothing changes in the library until you set up publishing, and approve its first plan.\n",
		config.DefaultSchedulerAddress, a.config.Path(account.PasswordFileName))
	return out.Flush()
}
